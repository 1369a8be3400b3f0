import type { FileDiff } from '../../../shared/checkpoint';
import { placeOfConcern } from '../../../shared/concerns';
import { clip } from '../../../shared/format';
import type { Goal } from '../../../shared/goal';
import { describeStanding } from '../../../shared/metric-words';
import { openFindings } from '../../../shared/review';
import { describeStatus } from '../../../shared/status';
import { describeTrials } from '../../../shared/trial-words';
import { describeOutcome } from '../checks/run';
import { code, plain, prose } from './markdown';
import type { Redact } from '../../system/redact';

/** With these it fits one screen. The full report has the rest. */
const MAX = { whyChars: 400, itemChars: 140, criteria: 6, files: 6, checks: 4, open: 6 };

type Files = Pick<FileDiff, 'path' | 'change' | 'added' | 'removed'>[];
type Text = (text: string, maxChars?: number) => string;

/** Masked first: escaping or cutting a secret would hide it from the mask, but not from a reader. */
const textWith =
  (redact: Redact): Text =>
  (raw, maxChars = MAX.itemChars) =>
    prose(clip(redact(raw), maxChars));

const joined = (parts: (string | false | null)[]): string => `${parts.filter(Boolean).join('\n\n')}\n`;

/** What changed and why, how it was proven, and what is open. `files` is null where they are not known. */
export function writePullRequestReport(goal: Goal, files: Files | null, redact: Redact): string {
  const text = textWith(redact);
  const met = goal.criteria
    .filter((criterion) => criterion.met)
    .map((criterion) => `[x] ${text(criterion.text)}`);
  return joined([
    goal.issue && `Fixes ${goal.issue.reference}`,
    '## What changed and why',
    text(why(goal), MAX.whyChars),
    list(met, MAX.criteria),
    ...changes(files, redact),
    '## How it was proven',
    ...proof(goal, redact),
    '## What is open',
    list(open(goal, text, redact), MAX.open) || 'Nothing that Goalkeeper knows of.',
  ]);
}

/** Goalkeeper's own part of a pull request that someone else describes. */
export function writeProof(goal: Goal, redact: Redact): string {
  const left = list(open(goal, textWith(redact), redact), MAX.open);
  return joined([
    `**Goalkeeper:** ${proof(goal, redact).filter(Boolean).join('\n\n')}`,
    left && `Open:\n\n${left}`,
  ]);
}

export function withProof(description: string, goal: Goal, redact: Redact): string {
  const fixes = goal.issue && `Fixes ${goal.issue.reference}`;
  return joined([redact(description), '---', writeProof(goal, redact).trimEnd(), fixes]);
}

/** What a model or a person wrote in a pull request, without Goalkeeper's own part or report. */
export function descriptionIn(body: string): string {
  const ours =
    /^---\s+\*\*Goalkeeper:\*\* |^(Fixes \S+\s+)?## What changed and why$(?=[^]*^## How it was proven$)/m;
  return body.slice(0, ours.exec(body)?.index).trim();
}

function proof(goal: Goal, redact: Redact): string[] {
  return [
    `${plain(describeStatus({ ...goal, pullRequestProblem: null }).sentence)}${goal.evidence ? '' : ' **The goal is not complete.**'}`,
    list([...metric(goal, redact), ...checks(goal, redact)], MAX.checks),
    ...describeTrials(goal).map((line) => textWith(redact)(line, MAX.whyChars)),
  ];
}

/** One more item takes no more room than saying that there is one. */
function list(items: string[], most: number): string {
  const shown =
    items.length > most + 1 ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
  return shown.map((item) => `- ${item}`).join('\n');
}

/** The objective's first paragraph of prose. A plan's items follow as criteria. */
function why({ objective, title, issue }: Goal): string {
  if (issue) return title;
  const first = objective
    .split(/\r?\n\s*\n/)
    .find((paragraph) => !/^\s*([#*+{[-]|\d+[.)]|$)/.test(paragraph));
  return first ?? title;
}

function changes(files: Files | null, redact: Redact): string[] {
  if (!files) return ['The changed files are not known.'];
  if (files.length === 0) return ['No file changed.'];
  const counts = (of: Files): string =>
    `+${of.reduce((sum, { added }) => sum + added, 0)} −${of.reduce((sum, { removed }) => sum + removed, 0)}`;
  const lines = files
    .toSorted((a, b) => b.added + b.removed - a.added - a.removed)
    .map((file) => `${code(clip(redact(file.path), MAX.itemChars))} ${file.change}, ${counts([file])}`);
  return [
    `${files.length} ${files.length === 1 ? 'file' : 'files'}, ${counts(files)}:`,
    list(lines, MAX.files),
  ];
}

function metric({ metric: measured }: Goal, redact: Redact): string[] {
  if (!measured || measured.baseline === null || measured.best === null) return [];
  const line = measured.baselineLine ? ` The baseline's line: ${code(redact(measured.baselineLine))}` : '';
  const standing = { baseline: measured.baseline, best: measured.best, targetValue: measured.targetValue };
  return [`${code(clip(redact(measured.command), MAX.itemChars))}: ${describeStanding(standing)}${line}`];
}

function checks({ checks: asked, baseline, review }: Goal, redact: Redact): string[] {
  return asked.map(({ command }) => {
    const last = review?.checks.find((result) => result.command === command);
    const first = baseline.find((result) => result.command === command)?.outcome;
    const before = { passed: 'passed', failed: 'failed' }[first as string];
    const outcome = last ? `${describeOutcome(last)} in round ${review?.round}` : 'has not run';
    return `${code(clip(redact(command), MAX.itemChars))} ${outcome}${before ? `, and ${before} before the work` : ''}`;
  });
}

function open(goal: Goal, text: Text, redact: Redact): string[] {
  const findings = goal.review ? openFindings(goal.review.guard) : [];
  return [
    ...goal.criteria.filter(({ met }) => !met).map((criterion) => `[ ] ${text(criterion.text)}`),
    ...goal.concerns.map(
      (concern) =>
        `Concern${concern.file ? ` at ${code(redact(placeOfConcern(concern)))}` : ''}: ${text(concern.text, MAX.whyChars)}`,
    ),
    ...findings.map(({ path, detail }) => `${code(redact(path))}: ${text(detail)}`),
    ...goal.deferred.map((question) => `Not answered: ${text(question.text)}`),
    ...goal.warnings.map((warning) => text(warning)),
  ];
}
