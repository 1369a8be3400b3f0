import type { ReactNode } from 'react';
import type { GoalSummary } from '../../shared/goal';
import { showGoal } from '../state/navigation';
import { StatusIcon } from '../ui/status-icon';

/** A goal's icon and title, then the given cells. A click opens the goal. */
export function DigestRow({ goal, children }: { goal: GoalSummary; children: ReactNode }): ReactNode {
  return (
    <button type="button" className="digest-row" onClick={() => showGoal(goal.id)}>
      <StatusIcon goal={goal} />
      <span className="strong truncate" dir="auto">
        {goal.title}
      </span>
      {children}
    </button>
  );
}
