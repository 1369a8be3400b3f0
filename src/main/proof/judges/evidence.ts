import { delimit } from '../../../shared/delimit';
import { clip, clipMiddle, oneLine, tailOf } from '../../../shared/format';
import type { CheckResult, Finding, Inspection, Judgement } from '../../../shared/proof';
import type { Message, ToolCall } from '../../../shared/session';
import { finalReply } from '../../goals/observation';
import { describeOutcome } from '../checks/run';
import type { Evidence } from '../prover';
import type { Redact } from '../redact';
import { evidenceScale, objectiveRoom } from './room';

/** The most characters that each part takes, however long the round or the goal has run. */
const ROOM = {
  reply: 6000,
  tools: 6000,
  checks: 5000,
  files: 3000,
  findings: 2000,
  todos: 1000,
  person: 1500,
  claim: 1500,
  refusal: 2000,
};
const CALLS_WITH_OUTPUT = 6;

/** What a judge is shown. All that a person, the agent or a tool wrote is delimited. */
export function presentEvidence(evidence: Evidence, contextTokens: number | null, redact: Redact): string {
  const { objective, messages, checks, guard, claim, refuted } = evidence;
  const room = (part: keyof typeof ROOM): number => Math.floor(ROOM[part] * evidenceScale(contextTokens));
  const section = (heading: string, tag: string, text: string): string =>
    text === '' ? `${heading}: none.` : `${heading}:\n${delimit(tag, redact(text))}`;
  const todos = evidence.todos.filter(({ done }) => !done).map(({ text }) => clip(oneLine(text), 200));
  const fromPerson = messages.flatMap((one) =>
    one.kind === 'prompt' && one.author === 'person' ? one.text : [],
  );

  return [
    `The objective:\n${delimit('objective', clipMiddle(objective, objectiveRoom(objective, contextTokens), 0.6))}`,
    fromPerson.length > 0 &&
      section(
        "The person's messages in this round",
        'person',
        clipMiddle(fromPerson.join('\n\n'), room('person')),
      ),
    section("The agent's final reply", 'reply', clipMiddle(finalReply(messages), room('reply'))),
    claim && section(`The agent claims "${claim.kind}"`, 'claim', clipMiddle(claim.text, room('claim'))),
    section('Its tool calls in this round', 'tool-calls', toolCalls(messages, room('tools'))),
    todos.length > 0 && section('Its open todos', 'todos', firstLines(todos, room('todos'))),
    guard.note && section('A limit of the guard', 'guard-note', guard.note),
    (guard.state !== null || guard.changedCount > 0) &&
      section('Files changed since the goal began', 'changed-files', changedFiles(guard, room('files'))),
    section('Guard findings', 'findings', firstLines(guard.findings.map(findingLine), room('findings'))),
    section(
      "The person's checks, run by Goalkeeper just now",
      'checks',
      checkResults(checks, room('checks')),
    ),
    refuted && section("The verifier's earlier refusal", 'refusal', refusal(refuted, room('refusal'))),
    'Give your own verdict now, as one JSON object.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

function fitting(lines: string[], maxChars: number): string[] {
  let usedChars = 0;
  return lines.filter((line) => (usedChars += line.length + 1) <= maxChars);
}

function firstLines(lines: string[], maxChars: number, total = lines.length): string {
  const kept = fitting(lines, maxChars);
  return [...kept, ...(total > kept.length ? [`(and ${total - kept.length} more)`] : [])].join('\n');
}

function toolCalls(messages: Message[], maxChars: number): string {
  const newestFirst = messages.flatMap((message) => (message.kind === 'step' ? message.tools : [])).reverse();
  const kept = fitting(newestFirst.map(toolLine), maxChars);
  const earlier = newestFirst.slice(kept.length);
  const failed = earlier.filter(({ status }) => status === 'failed').length;
  if (earlier.length > 0) kept.push(`(${earlier.length} earlier calls, of which ${failed} failed)`);
  return kept.reverse().join('\n');
}

function toolLine({ tool, summary, status, exitCode, output }: ToolCall, age: number): string {
  const exit = exitCode === null ? '' : `, exit code ${exitCode}`;
  const line = `[${status}${exit}] ${clip(oneLine(`${tool} ${summary}`), 200)}`;
  const shown = status === 'failed' || age < CALLS_WITH_OUTPUT ? tailOf(oneLine(output), 300) : '';
  return shown === '' ? line : `${line}\n  output: ${shown}`;
}

function changedFiles({ changedFiles: files, changedCount }: Inspection, maxChars: number): string {
  const lines = files.map(({ change, path, from }) =>
    oneLine(`${change} ${from ? `${from} -> ` : ''}${path}`),
  );
  return firstLines(lines, maxChars, changedCount);
}

function findingLine({ kind, path, detail, accepted }: Finding): string {
  return clip(oneLine(`[${kind}${accepted ? ', accepted by the person' : ''}] ${path}: ${detail}`), 400);
}

/** Every check gets its line. Output is indented, so that it cannot pass for such a line. */
function checkResults(checks: CheckResult[], maxChars: number): string {
  const weightOf = ({ outcome }: CheckResult): number => (outcome === 'passed' ? 1 : 5);
  const totalWeight = Math.max(
    5,
    checks.reduce((sum, check) => sum + weightOf(check), 0),
  );
  return checks
    .map((check) => {
      const line = `[${describeOutcome(check)}] ${clip(oneLine(check.command), 150)}`;
      const share = Math.floor((maxChars * weightOf(check)) / totalWeight) - line.length;
      const output = check.output.trim().replace(/^/gm, '  ');
      if (share < 60 || output.trim() === '') return line;
      return `${line}\n${clipMiddle(output, share).replace(/^(?! )/gm, '  ')}`;
    })
    .join('\n');
}

function refusal({ note, criteria }: Judgement, maxChars: number): string {
  const faults = criteria.filter(({ met }) => !met).map(({ text, evidence }) => `${text}: ${evidence}`);
  return firstLines([note, ...faults], maxChars);
}
