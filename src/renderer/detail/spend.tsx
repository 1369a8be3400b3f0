import { useState, type ReactNode } from 'react';
import { formatCost, formatTokens } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import type { TimelineEntry } from '../../shared/timeline';
import type { Spender, Usage } from '../../shared/usage';
import { Segments } from '../ui/fields';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { spendSeries } from './spend-series';
import { totalOf } from './timeline-rows';

type Measure = 'cost' | 'tokens';

const SPENDERS = Object.entries({ worker: 'Worker', subagents: 'Sub-agents', judges: 'Judges' }) as [
  Spender,
  string,
][];
const FORMATS = { cost: formatCost, tokens: formatTokens };
const LABELLED_UP_TO = 8;

export function SpendView({ goal, entries }: { goal: Goal; entries: TimelineEntry[] }): ReactNode {
  const { unpriced, limits } = goal;
  const [measure, setMeasure] = useState<Measure>(
    unpriced || (limits.cost === null && limits.tokens !== null) ? 'tokens' : 'cost',
  );
  const cells = ({ tokens, cachedTokens, cost }: Usage): ReactNode => (
    <>
      <td>{formatTokens(tokens)}</td>
      <td>{formatTokens(cachedTokens)}</td>
      <td>{unpriced && cost === 0 && tokens > 0 ? 'unpriced' : formatCost(cost)}</td>
    </>
  );
  return (
    <>
      {unpriced && (
        <Notice tone="quiet">
          OpenCode has no price for this model, so the cost says too little. Go by the tokens.
        </Notice>
      )}
      <Section
        title="Running total by round"
        aside={
          <Segments<Measure>
            label="Measure"
            options={{ cost: 'Cost', tokens: 'Tokens' }}
            value={measure}
            onChange={setMeasure}
          />
        }
      >
        <Chart goal={goal} entries={entries} measure={measure} />
      </Section>
      <table className="table" aria-label="Spend">
        <thead>
          <tr>
            {['Spent by', 'Tokens', 'Cache reads', 'Cost'].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {SPENDERS.map(([spender, label]) => (
            <tr key={spender}>
              <th scope="row">
                <span className="swatch" data-spender={spender} />
                {label}
              </th>
              {cells(goal.spend[spender])}
            </tr>
          ))}
          <tr className="strong">
            <th scope="row">In all</th>
            {cells(goal.usage)}
          </tr>
        </tbody>
      </table>
    </>
  );
}

function Chart({
  goal,
  entries,
  measure,
}: {
  goal: Goal;
  entries: TimelineEntry[];
  measure: Measure;
}): ReactNode {
  const series = spendSeries(entries, goal.spend);
  const [used, budget, format] = [goal.usage[measure], goal.limits[measure], FORMATS[measure]];
  if (series.length === 0 || used === 0) return <p className="muted">Nothing to chart yet.</p>;
  const percent = (value: number): string => `${(value / Math.max(used, budget ?? 0)) * 100}%`;
  return (
    <div
      className="chart"
      role="img"
      aria-label={`${format(used)} spent${budget === null ? '' : ` of a budget of ${format(budget)}`}`}
    >
      {budget !== null && (
        <div className="chart-budget" style={{ bottom: percent(budget) }}>
          Budget {format(budget)}
        </div>
      )}
      {series.map(({ round, spend }, index) => (
        <div
          key={round}
          className="chart-bar"
          title={`After round ${round}: ${format(totalOf(spend)[measure])}`}
        >
          {SPENDERS.map(([spender]) => (
            <span key={spender} data-spender={spender} style={{ height: percent(spend[spender][measure]) }} />
          ))}
          {(series.length <= LABELLED_UP_TO || index === series.length - 1) && (
            <span className="chart-value">{format(totalOf(spend)[measure])}</span>
          )}
          <span className="chart-round">{series.length <= LABELLED_UP_TO ? `Round ${round}` : round}</span>
        </div>
      ))}
    </div>
  );
}
