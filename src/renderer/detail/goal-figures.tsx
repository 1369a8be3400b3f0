import type { ReactNode } from 'react';
import { formatCost, formatDuration, formatTokens } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { describeStatus } from '../../shared/status';
import { useNow } from '../state/use-now';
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

/** The loop books working time now and then. A longer gap than this was a sleep, which is free. */
const LONGEST_UNBOOKED_MS = 30_000;

function WorkingTime({ goal }: { goal: Goal }): ReactNode {
  const now = useNow(1_000);
  const unbookedMs = describeStatus(goal).group === 'running' ? Math.max(0, now - goal.updatedAt) : 0;
  const used = Math.round((goal.workingMs + Math.min(unbookedMs, LONGEST_UNBOOKED_MS)) / 1_000) * 1_000;
  return <Budgeted label="Working time" used={used} limit={goal.limits.timeMs} format={formatDuration} />;
}

export function GoalFigures({ goal }: { goal: Goal }): ReactNode {
  const { usage, limits } = goal;
  return (
    <dl className="figures figures-inline">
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
      <WorkingTime goal={goal} />
    </dl>
  );
}
