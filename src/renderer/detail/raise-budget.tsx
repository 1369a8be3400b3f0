import { useState, type ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { send } from '../state/bridge';
import { runtime, useSettings } from '../state/runtime';
import { useTask } from '../state/use-task';
import { LIMIT_FIELDS, meansNoLimit } from '../terms/quantity';
import { Button } from '../ui/button';
import { onEnter, TextField } from '../ui/fields';
import { Refused } from '../ui/notice';
import { SPENT_LIMITS, suggestBudget } from './next-step';

const LABELS = { tokens: 'New token budget', cost: 'New cost budget', timeMs: 'New working time' };

export function RaiseBudget({ goal }: { goal: Goal }): ReactNode {
  const { id, revision, reason, usage } = goal;
  const { dailyCostBudget } = useSettings();
  // Undefined where it is the day's budget that is spent.
  const limit = reason ? SPENT_LIMITS[reason] : undefined;
  const { quantity } = LIMIT_FIELDS[limit ?? 'cost'];
  const [text, setText] = useState(() => {
    const budget = limit ? goal.limits[limit] : dailyCostBudget;
    const used = limit ? { ...usage, timeMs: goal.workingMs }[limit] : runtime.get().costToday;
    return budget === null ? 'none' : quantity.write(suggestBudget(budget, used));
  });
  const task = useTask();

  const raise = (): void =>
    task.run(async () => {
      // An empty field is a slip, not a wish for no limit.
      const budget = text.trim() !== '' && meansNoLimit(text) ? null : quantity.parse(text);
      if (!limit) await send('updateSettings', { dailyCostBudget: budget });
      await send('resumeGoal', { id, revision, edit: limit && { limits: { [limit]: budget } } });
    });

  return (
    <div className="stack">
      <div className="row bottom">
        <TextField
          label={limit ? LABELS[limit] : 'New daily budget'}
          value={text}
          onChange={setText}
          onKeyDown={onEnter(raise)}
        />
        <Button look="primary" busy={task.busy} onClick={raise}>
          Raise and resume
        </Button>
      </div>
      <Refused failure={task.failure} />
    </div>
  );
}
