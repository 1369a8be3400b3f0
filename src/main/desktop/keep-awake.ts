import type { GoalSummary } from '../../shared/goal';
import { describeStatus } from '../../shared/status';

/** A sleeping machine would miss the end of a provider's wait. But that can take hours, too long for a battery. */
export function needsMachineAwake(goal: GoalSummary, onBattery: boolean): boolean {
  return describeStatus(goal).group === 'running' || (goal.activity?.cause === 'provider' && !onBattery);
}
