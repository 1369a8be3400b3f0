import { delimit } from '../../shared/delimit';
import { clipMiddle, formatCost, formatDuration, formatTokens } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { describeChecklist, describeStatus } from '../../shared/status';

/** The next round restates the whole objective, so these copies need not crowd the model's context. */
const OBJECTIVE_CHARS = 12_000;

export function startedForPerson({ id, title, attachments, warnings }: Goal, command: string): string {
  return [
    `Started goal ${id}: ${title}`,
    ...(attachments.length > 0 ? [`Attached: ${attachments.map(({ name }) => name).join(', ')}`] : []),
    ...warnings.map((warning) => `Warning: ${warning}`),
    `Add checks and limits in Goalkeeper. /${command} shows how it stands.`,
  ].join('\n');
}

export function statusForPerson(goal: Goal): string {
  const { label, sentence } = describeStatus(goal);
  const checklist = goal.checklist ? `${describeChecklist(goal.checklist)} done · ` : '';
  return [`${label}: ${goal.title}`, sentence, goal.note, `${checklist}${usageLine(goal)} · goal ${goal.id}`]
    .filter((line) => line !== '')
    .join('\n');
}

export function statusForModel(goal: Goal): string {
  const { id, revision, status, reason, note, proposedChecks } = goal;
  return JSON.stringify({
    id,
    revision,
    status,
    reason,
    note,
    used: usageLine(goal),
    checks: goal.checks.map(({ command }) => command),
    proposedChecks,
    objective: clipMiddle(goal.objective, OBJECTIVE_CHARS),
  });
}

export function compactionContext(goal: Goal): string {
  const checks = goal.checks.map(({ command }) => command).join('\n');
  return [
    `This session has a Goalkeeper goal (${describeStatus(goal).label.toLowerCase()}; ${usageLine(goal)}).`,
    'In the summary, keep each of its deliverables, and say which are done, which are verified and which remain.',
    delimit('objective', clipMiddle(goal.objective, OBJECTIVE_CHARS)),
    checks && delimit('checks', checks),
    goal.note && delimit('latest-verdict', goal.note),
  ]
    .filter((part) => part !== '')
    .join('\n');
}

function usageLine({ rounds, roundsAtResume, usage, workingMs, limits }: Goal): string {
  const against = (used: number, limit: number | null, format: (amount: number) => string): string =>
    limit === null ? format(used) : `${format(used)} of ${format(limit)}`;
  return [
    `round ${against(rounds, roundsAtResume + limits.maxRounds, String)}`,
    `${against(usage.tokens, limits.tokens, formatTokens)} tokens`,
    against(usage.cost, limits.cost, formatCost),
    against(workingMs, limits.timeMs, formatDuration),
  ].join(' · ');
}
