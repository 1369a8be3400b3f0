import {
  clip,
  counted,
  formatClockTime,
  formatCost,
  formatDuration,
  formatTokens,
} from '../../shared/format';
import { LOCAL_CONNECTION, type Goal, type GoalSummary } from '../../shared/goal';
import { describeChecklist, describeStatus } from '../../shared/status';
import { describeTrials } from '../../shared/trial-words';
import { criteriaLines } from './checklist';
import { costOf } from './cost';
import { instructionLines } from './instructions';
import { landedLines, remarkLines } from './landing';
import { metricLines } from './metric';
import { handledLines } from './morning';
import { deferredLines, nextSteps, requestLines, stepLine } from './next-steps';
import { apartLines, baselineLines, concernLines, evidenceLines, warningLines } from './review';
import { indent, lines, paragraphs, section, shortPath, table, type Style } from './style';

const OBJECTIVE_CHARS = 1_500;

export function statusLine(goal: GoalSummary, style: Style): string {
  const { tone, label, sentence } = describeStatus(goal);
  const until =
    goal.activity?.until && style.dim(` Next look at ${formatClockTime(goal.activity.until, Date.now())}.`);
  const rest = sentence.startsWith(`${label}:`) ? sentence.slice(label.length) : `  ${sentence}`;
  return `${style.marked(tone, label)}${rest}${until || ''}`;
}

export function goalHeading({ id, title }: GoalSummary, style: Style): string {
  return `${style.bold(id)}  ${style.fit(title, id.length + 2)}`;
}

/** After a command that changed the goal. */
export function goalBrief(goal: Goal, style: Style): string {
  return lines(goalHeading(goal, style), statusLine(goal, style));
}

export function budgetLine({ limits: { cost, tokens, timeMs } }: Goal, style: Style): string {
  const budgets = [
    cost !== null && formatCost(cost),
    tokens !== null && `${formatTokens(tokens)} tokens`,
    timeMs !== null && `${formatDuration(timeMs)} of work`,
  ].filter(Boolean);
  return style.dim(`Budget: ${budgets.join(', ') || 'none'}`);
}

/** After a command that may have changed its limits. */
export function goalWithBudget(goal: Goal, style: Style): string {
  return lines(goalBrief(goal, style), budgetLine(goal, style));
}

/** After a command that started it and does not stay. */
export function goalStarted(goal: Goal, style: Style): string {
  const isEarly =
    goal.status === 'active' && goal.rounds === 0 && goal.checks.length + goal.protect.length > 0;
  return lines(
    goalBrief(goal, style),
    budgetLine(goal, style),
    warningLines(goal.warnings, style),
    isEarly && style.dim('Warnings about its checks and globs may follow. "watch" and "show" print them.'),
    stepLine(goal, 'watch ID', style),
  );
}

/** After following it to its end. */
export function goalOutcome(goal: Goal, style: Style, withSteps: boolean): string {
  const spent = [
    ...(goal.checklist ? [`${describeChecklist(goal.checklist)} done`] : []),
    counted(goal.rounds, 'round'),
    `${formatTokens(goal.usage.tokens)} tokens`,
    costOf(goal),
    formatDuration(goal.workingMs),
  ];
  return lines(
    statusLine(goal, style),
    indent(
      lines(
        goal.note,
        landedLines(goal, style),
        ...describeTrials(goal),
        style.dim(spent.join(' · ')),
        withSteps && nextSteps(goal, style),
      ),
    ),
    section('Concerns', concernLines(goal, style), style),
    section('Metric', metricLines(goal, style), style),
    section('Kept for you', deferredLines(goal, style), style),
  );
}

export function goalDetail(goal: Goal, style: Style): string {
  const part = (title: string, body: string): string => section(title, body, style);
  return paragraphs(
    lines(
      goalBrief(goal, style),
      indent(lines(goal.note, landedLines(goal, style), requestLines(goal, style), nextSteps(goal, style))),
    ),
    warningLines(goal.warnings, style),
    part('Concerns', concernLines(goal, style)),
    part('On the pull request, and not given to the agent', remarkLines(goal, style)),
    part('Set apart', apartLines(goal, style)),
    part('Kept for you', deferredLines(goal, style)),
    goal.objective.trim() !== goal.title && part('Objective', clip(goal.objective.trim(), OBJECTIVE_CHARS)),
    goal.checklist && part(`Checklist: ${describeChecklist(goal.checklist)}`, criteriaLines(goal, style)),
    part('Metric', metricLines(goal, style)),
    part('Your instructions', instructionLines(goal, style)),
    part('Before round 1', baselineLines(goal, style)),
    goal.review &&
      part(
        `Evidence of round ${goal.review.round}`,
        lines(
          evidenceLines(goal.review, style),
          ...describeTrials(goal),
          goal.review.guard.note,
          goal.review.verification?.note && `Verifier: ${goal.review.verification.note}`,
        ),
      ),
    part('Handled alone', handledLines(goal.handled, Date.now(), style)),
    goal.attempts.length > 1 && part('Attempts', attemptLines(goal, style)),
    part('Spend by model', spendLines(goal)),
    lines(...table(facts(goal).map(([name, value]) => [style.dim(name), value]))),
  );
}

function attemptLines({ attempts }: Goal, style: Style): string {
  const rows = attempts.map(({ at, model, sessionId, why }) => [
    style.dim(formatClockTime(at, Date.now())),
    model,
    style.dim(sessionId),
    why,
  ]);
  return lines(...table(rows));
}

/** A model with no price has a cost of zero, which would read as free. */
function spendLines({ spendByModel }: Goal): string {
  const rows = Object.entries(spendByModel).map(([model, { tokens, cost }]) => [
    model,
    `${formatTokens(tokens)} tokens`,
    cost > 0 ? formatCost(cost) : '',
  ]);
  return lines(...table(rows));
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
    ['Fallback', goal.fallbackModels.join(', ')],
    ['Unattended', goal.unattended ? 'yes' : null],
    ['Allowed', goal.allowedDirectories.map(shortPath).join(', ')],
    ['Attached', goal.attachments.map(({ name }) => name).join(', ')],
    ['Auditor', goal.auditor ?? goal.review?.audit?.model ?? null],
    ['After', goal.after],
    ['Issue', goal.issue?.url ?? null],
    ['Folder', shortPath(goal.directory)],
    ['Branch', goal.worktree?.branch ?? null],
    ['Server', goal.connectionId === LOCAL_CONNECTION ? null : goal.connectionId],
    ['Session', goal.sessionId],
    ['Started', formatClockTime(goal.createdAt, Date.now())],
    ['Revision', String(goal.revision)],
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}
