import type { Backlog, Skipped } from '../../shared/commands/backlog';
import { delimit } from '../../shared/delimit';
import { Refusal } from '../../shared/errors';
import { clip, clipMiddle, oneLine } from '../../shared/format';
import type { GoalSummary } from '../../shared/goal';
import { LIMITS } from '../../shared/limits';
import { QUOTED_ISSUE_NOTE } from '../../shared/plans/quoted-issue';
import type { IssueLink } from '../../shared/pull-request';
import { withoutHiddenText } from '../forge/hidden-text';
import type { Issue, Tracker } from '../forge/issues';

/** From issues and files to the goals that they make. */

const MAX_AT_ONCE = 50;
const TITLE_CHARS = 120;
const BODY_CHARS = LIMITS.objectiveChars * 0.6;
const COMMENTS_CHARS = LIMITS.objectiveChars * 0.3;

export interface Entry {
  objective: string;
  title?: string;
  issue?: IssueLink;
}

/** Why the issue needs no new goal. One that is `named` is done again even if earlier work on it is in. */
export function whyTaken(issue: Issue, goals: GoalSummary[], isNamed: boolean): string | null {
  for (const { id, status, pullRequest, landed, actions } of goals.filter(
    (goal) => goal.issue?.url === issue.url,
  )) {
    if (status !== 'complete') return `goal ${id} is unfinished`;
    if (pullRequest?.state === 'open') return `${pullRequest.url} is open`;
    if (actions.offered.includes('land')) return `goal ${id} is ready to review`;
    if (!isNamed && pullRequest?.state !== 'closed')
      return `goal ${id} ${landed ? 'has landed' : 'is complete'}`;
  }
  return issue.isOpen ? null : 'it is closed';
}

/** Reads all that is named before anything starts, so that a mistyped number starts nothing. */
export async function readBacklog(
  { issues, label, objectives }: Pick<Backlog, 'issues' | 'label' | 'objectives'>,
  openTracker: () => Promise<Tracker>,
  goals: GoalSummary[],
): Promise<{ entries: Entry[]; skipped: Skipped[] }> {
  const entries: Entry[] = objectives.map((objective) => ({ objective }));
  const skipped: Skipped[] = [];
  requireFew(entries.length + new Set(issues).size);
  if (issues.length === 0 && label === undefined) return { entries, skipped };

  const tracker = await openTracker();
  const named: Issue[] = [];
  for (const typed of issues) named.push(await tracker.find(typed));
  const labelled = label === undefined ? [] : await tracker.open(label);
  const wanted: Issue[] = [];
  for (const issue of new Map([...named, ...labelled].map((one) => [one.url, one])).values()) {
    const isNamed = named.some(({ url }) => url === issue.url);
    const why = whyTaken(issue, goals, isNamed) ?? (await whyLeftOut(issue, tracker, isNamed));
    if (why) skipped.push({ what: `${issue.reference} ${titleOf(issue)}`, why });
    else wanted.push(issue);
  }
  requireFew(entries.length + wanted.length);
  for (const issue of wanted)
    entries.push({
      objective: objectiveOf(issue, await tracker.commentsOn(issue)),
      title: titleOf(issue),
      issue: { url: issue.url, reference: issue.reference },
    });
  return { entries, skipped };
}

/** A pull request outlives a goal that is deleted, and may come from another machine. */
async function whyLeftOut(issue: Issue, tracker: Tracker, isNamed: boolean): Promise<string | null> {
  const pullRequest = await tracker.pullRequestFor(issue);
  if (pullRequest) return `${pullRequest} is open`;
  if (isNamed || (await tracker.isByWriter(issue))) return null;
  return `${issue.author ?? 'its author'} has no write access; read it, then name it with --issue`;
}

function requireFew(count: number): void {
  if (count > MAX_AT_ONCE)
    throw new Refusal('invalid', `That makes ${count} goals, and the most at once is ${MAX_AT_ONCE}.`);
}

const titleOf = ({ title }: Issue): string => clip(oneLine(title), TITLE_CHARS);

function objectiveOf(issue: Issue, comments: { author: string; text: string }[]): string {
  const said = comments.map(({ author, text }) => `${author} wrote:\n\n${text}`).join('\n\n');
  const quoted = (tag: string, text: string, maxChars: number): string =>
    text && delimit(tag, clipMiddle(text, maxChars));
  return [
    `# ${titleOf(issue)}`,
    `Resolve this issue, ${issue.url}. ${QUOTED_ISSUE_NOTE}`,
    quoted('issue', withoutHiddenText(issue.body), BODY_CHARS),
    quoted('comments', said, COMMENTS_CHARS),
  ]
    .filter(Boolean)
    .join('\n\n');
}
