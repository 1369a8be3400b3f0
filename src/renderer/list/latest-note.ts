import type { GoalSummary } from '../../shared/goal';
import { describeStatus } from '../../shared/status';

/** One line for a row. What holds a goal up now is newer than the judge's last note. */
export function latestNote(goal: GoalSummary): string {
  return goal.activity?.why || goal.note || describeStatus(goal).sentence;
}
