import type { GoalSummary } from '../../shared/goal';
import { isRecent } from '../../shared/recent';
import type { Grouped } from '../list/grouping';

export function recentlyFinished(grouped: Grouped, now: number): GoalSummary[] {
  return grouped.finished.filter((goal) => isRecent(goal, goal.settledAt, now));
}

/** The goals that Goalkeeper helped along while the person was away, each with only those deeds, newest first. */
export function recentlyHandled(goals: GoalSummary[], now: number): GoalSummary[] {
  return goals.flatMap((goal) => {
    const handled = goal.handled.filter(({ at }) => isRecent(goal, at, now)).reverse();
    return handled.length > 0 ? { ...goal, handled } : [];
  });
}

export function totalCost(goals: GoalSummary[]): number {
  return goals.reduce((sum, goal) => sum + goal.usage.cost, 0);
}
