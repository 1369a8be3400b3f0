import type { ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { describeStop } from '../../shared/status';
import { send } from '../state/bridge';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { Refused } from '../ui/notice';
import { BudgetField, useNewBudget } from './budget-field';

export function RaiseBudget({ goal }: { goal: Goal }): ReactNode {
  const { id, revision } = goal;
  const budget = useNewBudget(goal);
  const task = useTask();
  if (!budget) return null;

  const raise = (): void =>
    task.run(async () => {
      const { limits, dailyCostBudget } = budget.read();
      await send('resumeGoal', { id, revision, edit: { limits }, dailyCostBudget });
      budget.type(null);
    });

  return (
    <div className="stack">
      {goal.status !== 'budgetLimited' && <p>{describeStop(budget.heldBy).sentence}</p>}
      <div className="row">
        <BudgetField budget={budget} onSubmit={raise} />
        <Button look="primary" busy={task.busy} onClick={raise}>
          Raise and resume
        </Button>
      </div>
      <Refused failure={task.failure} />
    </div>
  );
}
