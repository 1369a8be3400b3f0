import type { ReactNode } from 'react';
import { formatCost, formatDuration, formatTokens } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { Figure } from '../ui/figure';

function Budgeted(props: {
  label: string;
  used: number;
  limit: number | null;
  format: (value: number) => string;
}): ReactNode {
  const { label, used, limit, format } = props;
  return (
    <Figure
      label={label}
      value={format(used)}
      {...(limit !== null && { of: `/ ${format(limit)}`, share: used / limit })}
    />
  );
}

export function GoalFigures({ goal }: { goal: Goal }): ReactNode {
  const { usage, limits } = goal;
  return (
    <dl className="figures">
      <Budgeted
        label="Rounds"
        used={goal.rounds}
        limit={goal.roundsAtResume + limits.maxRounds}
        format={String}
      />
      {goal.unpriced ? (
        <Figure
          label="Cost"
          value="Unpriced"
          of={usage.cost > 0 ? `+ ${formatCost(usage.cost)}` : undefined}
        />
      ) : (
        <Budgeted label="Cost" used={usage.cost} limit={limits.cost} format={formatCost} />
      )}
      <Budgeted label="Tokens" used={usage.tokens} limit={limits.tokens} format={formatTokens} />
      <Budgeted label="Working time" used={goal.workingMs} limit={limits.timeMs} format={formatDuration} />
    </dl>
  );
}
