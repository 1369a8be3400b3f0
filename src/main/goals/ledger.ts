import { formatCost, formatDuration, formatTokens } from '../../shared/format';
import type { Reason } from '../../shared/goal';
import type { SessionMember } from '../../shared/session';
import { addUsage, NO_USAGE, type Usage } from '../../shared/usage';
import { dayOf } from './day';
import { withLoop, type GoalRecord } from './record';

/** A total falls when messages are deleted. What they cost stays spent. */
function growth(before: Usage, after: Usage): Usage {
  return {
    tokens: Math.max(0, after.tokens - before.tokens),
    cachedTokens: Math.max(0, after.cachedTokens - before.cachedTokens),
    cost: Math.max(0, after.cost - before.cost),
  };
}

/**
 * Charges the growth of each session's running total since it was last counted. Counting the same totals
 * again adds nothing, and no step is missed however long ago it ran. The first count only notes the totals.
 */
export function count(goal: GoalRecord, members: SessionMember[], now: number): GoalRecord {
  const counted = Object.fromEntries(members.map(({ id, usage }) => [id, usage]));
  const before = goal.loop.counted;
  if (!before) return withLoop(goal, { counted });

  const spend = { ...goal.spend };
  for (const { id, role, usage } of members)
    spend[role] = addUsage(spend[role], growth(before[id] ?? NO_USAGE, usage));
  const usage = addUsage(addUsage(spend.worker, spend.subagents), spend.judges);
  const newCost = usage.cost - goal.usage.cost;
  const day = dayOf(now);
  const today = newCost > 0 ? { day, cost: costOn(day, goal) + newCost } : goal.loop.today;
  return { ...withLoop(goal, { counted, today }), spend, usage };
}

export function costOn(day: string, goal: GoalRecord): number {
  return goal.loop.today.day === day ? goal.loop.today.cost : 0;
}

export interface DailyBudget {
  limit: number | null;
  /** What all other goals have cost today. */
  othersCost: number;
}

export function spentBudget(
  goal: GoalRecord,
  daily: DailyBudget,
  now: number,
): { reason: Reason; note: string } | null {
  const { usage, limits, workingMs } = goal;
  const costToday = daily.othersCost + costOn(dayOf(now), goal);
  if (limits.tokens !== null && usage.tokens >= limits.tokens)
    return {
      reason: 'tokens',
      note: `Used ${formatTokens(usage.tokens)} of ${formatTokens(limits.tokens)} tokens.`,
    };
  if (limits.cost !== null && goal.unpriced) return { reason: 'cost', note: unpricedNote(goal.model) };
  if (limits.cost !== null && usage.cost >= limits.cost)
    return { reason: 'cost', note: `Spent ${formatCost(usage.cost)} of ${formatCost(limits.cost)}.` };
  if (limits.timeMs !== null && workingMs >= limits.timeMs)
    return {
      reason: 'time',
      note: `Worked ${formatDuration(workingMs)} of ${formatDuration(limits.timeMs)}.`,
    };
  if (daily.limit !== null && costToday >= daily.limit)
    return {
      reason: 'daily-cost',
      note: `All goals spent ${formatCost(costToday)} today, of ${formatCost(daily.limit)}.`,
    };
  return null;
}

export function unpricedNote(model: string): string {
  return `${model} has no price in OpenCode, so a cost budget cannot hold. Use a token budget in its place.`;
}
