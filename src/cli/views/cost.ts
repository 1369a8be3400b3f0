import { formatCost } from '../../shared/format';
import type { GoalSummary } from '../../shared/goal';

export function costOf({ usage, unpriced }: GoalSummary): string {
  return unpriced ? 'unpriced' : formatCost(usage.cost);
}
