import type { ReactNode } from 'react';
import type { Budget, Goal, Limits } from '../../shared/goal';
import { useDraft } from '../state/drafts';
import { runtime, useSettings } from '../state/runtime';
import { useStore } from '../state/store';
import { LIMIT_FIELDS, meansNoLimit } from '../terms/quantity';
import { onEnter, TextField } from '../ui/fields';

const BUDGETS: Record<Budget, { label: string; limit: Exclude<keyof Limits, 'maxRounds'> }> = {
  tokens: { label: 'New token budget', limit: 'tokens' },
  cost: { label: 'New cost budget', limit: 'cost' },
  time: { label: 'New working time', limit: 'timeMs' },
  'daily-cost': { label: 'New daily budget', limit: 'cost' },
};

/** Twice the budget, doubled again until it clears what a last step may have spent beyond it. */
function suggestBudget(budget: number, used: number): number {
  let raised = budget * 2;
  while (raised <= used) raised *= 2;
  return raised;
}

export interface NewBudget {
  heldBy: Budget;
  label: string;
  text: string;
  /** Null goes back to the suggestion. */
  type: (text: string | null) => void;
  /** Throws where the text cannot be read. */
  read: () => { limits?: Partial<Limits>; dailyCostBudget?: number | null };
}

/** What is typed in place of the budget that holds the goal back. Null where none does. */
export function useNewBudget(goal: Goal): NewBudget | null {
  const { heldBy } = goal.actions;
  const { dailyCostBudget } = useSettings();
  const costToday = useStore(runtime, (state) => state.costToday);
  const [{ typed }, write] = useDraft(`budget:${goal.id}:${heldBy}`, { typed: null as string | null });
  if (!heldBy) return null;

  const { label, limit } = BUDGETS[heldBy];
  const { quantity } = LIMIT_FIELDS[limit];
  const isDaily = heldBy === 'daily-cost';
  const budget = isDaily ? dailyCostBudget : goal.limits[limit];
  const used = isDaily ? costToday : { ...goal.usage, timeMs: goal.workingMs }[limit];
  const text = typed ?? (budget === null ? 'none' : quantity.write(suggestBudget(budget, used)));
  return {
    heldBy,
    label,
    text,
    type: (next) => write({ typed: next }),
    read() {
      // An empty field is a slip, not a wish for no limit.
      const value = text.trim() !== '' && meansNoLimit(text) ? null : quantity.parse(text);
      return isDaily ? { dailyCostBudget: value } : { limits: { [limit]: value } };
    },
  };
}

export function BudgetField({ budget, onSubmit }: { budget: NewBudget; onSubmit: () => void }): ReactNode {
  return (
    <div className="inline-field">
      <TextField
        data-raise
        label={budget.label}
        value={budget.text}
        onChange={budget.type}
        onKeyDown={onEnter(onSubmit)}
      />
    </div>
  );
}
