import type { GoalSummary } from '../../shared/goal';
import type { Grouped } from '../list/grouping';

const DAY_MS = 24 * 3_600_000;

/** What finished while the person was away: in the last day, or at any time and not yet seen. */
export function recentlyFinished(grouped: Grouped, now: number): GoalSummary[] {
  return grouped.finished.filter((goal) => goal.unread || now - (goal.settledAt ?? 0) < DAY_MS);
}

export function totalCost(goals: GoalSummary[]): number {
  return goals.reduce((sum, goal) => sum + goal.usage.cost, 0);
}
