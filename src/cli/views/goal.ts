import { clip, formatClockTime, formatCost, formatDuration, formatTokens } from '../../shared/format';
import { LOCAL_CONNECTION, type Goal, type GoalSummary } from '../../shared/goal';
import { describeStatus } from '../../shared/status';
import { costOf } from './cost';
import { nextSteps, requestLines } from './next-steps';
import { evidenceLines } from './review';
import { counted, indent, lines, paragraphs, shortPath, table, type Style } from './style';

const OBJECTIVE_CHARS = 1_500;

export function statusLine(goal: GoalSummary, style: Style): string {
  const { tone, label, sentence } = describeStatus(goal);
  const until =
    goal.activity?.until && style.dim(` Next look at ${formatClockTime(goal.activity.until, Date.now())}.`);
  return `${style.marked(tone, label)}  ${sentence}${until || ''}`;
}

export function goalHeading({ id, title }: GoalSummary, style: Style): string {
  return `${style.bold(id)}  ${style.fit(title, id.length + 2)}`;
}

/** After a command that changed the goal. */
export function goalBrief(goal: Goal, style: Style): string {
  return lines(goalHeading(goal, style), statusLine(goal, style));
}

/** After following it to its end. */
export function goalOutcome(goal: Goal, style: Style, withSteps: boolean): string {
  const spent = [
    counted(goal.rounds, 'round'),
    `${formatTokens(goal.usage.tokens)} tokens`,
    costOf(goal),
    formatDuration(goal.workingMs),
  ];
  return lines(
    statusLine(goal, style),
    indent(lines(goal.note, style.dim(spent.join(' · ')), withSteps && nextSteps(goal, style))),
  );
}

export function goalDetail(goal: Goal, style: Style): string {
  const section = (title: string, body: string): string => body && lines(style.bold(title), indent(body));
  return paragraphs(
    lines(
      goalBrief(goal, style),
      indent(lines(goal.note, requestLines(goal, style), nextSteps(goal, style))),
    ),
    goal.objective.trim() !== goal.title &&
      section('Objective', clip(goal.objective.trim(), OBJECTIVE_CHARS)),
    goal.review &&
      section(
        `Evidence of round ${goal.review.round}`,
        lines(evidenceLines(goal.review, style), goal.review.guard.note),
      ),
    lines(...table(facts(goal).map(([name, value]) => [style.dim(name), value]))),
  );
}

function facts(goal: Goal): [string, string][] {
  const { usage, limits } = goal;
  const against = (spent: string, limit: number | null, format: (limit: number) => string): string =>
    limit === null ? spent : `${spent} of ${format(limit)}`;
  const cached = usage.cachedTokens > 0 ? `, and ${formatTokens(usage.cachedTokens)} cached` : '';
  const rows: [string, string | null][] = [
    ['Rounds', `${goal.rounds} of ${goal.roundsAtResume + limits.maxRounds}`],
    ['Tokens', against(formatTokens(usage.tokens), limits.tokens, formatTokens) + cached],
    ['Cost', against(costOf(goal), limits.cost, formatCost)],
    ['Time', against(formatDuration(goal.workingMs), limits.timeMs, formatDuration)],
    ...goal.checks.map(({ command }): [string, string] => ['Check', command]),
    ...goal.proposedChecks.map((command): [string, string] => [
      'Proposed',
      `${command}  (runs only if you add it)`,
    ]),
    ['Protected', goal.protect.join(', ')],
    ['Model', [goal.model, goal.variant, `${goal.agent} agent`].filter(Boolean).join(', ')],
    ['Auditor', goal.auditor ?? goal.review?.audit?.model ?? null],
    ['After', goal.after],
    ['Folder', shortPath(goal.directory)],
    ['Branch', goal.worktree?.branch ?? null],
    ['Server', goal.connectionId === LOCAL_CONNECTION ? null : goal.connectionId],
    ['Session', goal.sessionId],
    ['Started', formatClockTime(goal.createdAt, Date.now())],
    ['Revision', String(goal.revision)],
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}
