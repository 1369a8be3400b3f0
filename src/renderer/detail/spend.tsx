import { useState, type ReactNode } from 'react';
import { formatCost, formatTokens } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import type { TimelineEntry } from '../../shared/timeline';
import type { Spender, Usage } from '../../shared/usage';
import { Segments } from '../ui/fields';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { spendSeries } from './spend-series';
import { timelineRows, totalOf } from './timeline-rows';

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
  const byModel = Object.entries(goal.spendByModel).sort(([, a], [, b]) => b[measure] - a[measure]);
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
        <tbody>
          <Headings first="Spent by" />
          {SPENDERS.map(([spender, label]) => (
            <UsageRow key={spender} usage={goal.spend[spender]}>
              <span className="swatch" data-spender={spender} />
              {label}
            </UsageRow>
          ))}
          <UsageRow usage={goal.usage} strong>
            In all
          </UsageRow>
        </tbody>
        {byModel.length > 0 && (
          <tbody aria-label="Spend by model">
            <Headings first="Model" />
            {byModel.map(([model, usage]) => (
              <UsageRow key={model} usage={usage}>
                {model}
              </UsageRow>
            ))}
          </tbody>
        )}
      </table>
    </>
  );
}

function Headings({ first }: { first: string }): ReactNode {
  return (
    <tr className="table-headings">
      {[first, 'Tokens', 'Cache reads', 'Cost'].map((heading) => (
        <th key={heading} scope="col">
          {heading}
        </th>
      ))}
    </tr>
  );
}

function UsageRow(props: { usage: Usage; strong?: boolean; children: ReactNode }): ReactNode {
  const { tokens, cachedTokens, cost } = props.usage;
  return (
    <tr className={props.strong ? 'strong' : undefined}>
      <th scope="row">{props.children}</th>
      <td>{formatTokens(tokens)}</td>
      <td>{formatTokens(cachedTokens)}</td>
      <td>{cost === 0 && tokens > 0 ? 'unpriced' : formatCost(cost)}</td>
    </tr>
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
  const series = spendSeries(timelineRows(entries, goal));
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
