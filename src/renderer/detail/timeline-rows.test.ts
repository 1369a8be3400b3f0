import { expect, test } from 'vitest';
import { NO_USAGE } from '../../shared/usage';
import { spendSeries } from './spend-series';
import { timelineRows } from './timeline-rows';

const spend = (cost) => ({ worker: { ...NO_USAGE, cost }, subagents: NO_USAGE, judges: NO_USAGE });
const entry = (at, round, type, more = {}) => ({ at, round, type, spend: spend(at), ...more });

test('a round that was cut, prompted again and judged twice is one row with its last verdict', () => {
  const entries = [
    entry(1, 1, 'prompted'),
    entry(2, 1, 'interrupted'),
    entry(3, 1, 'prompted', { cause: 'recover' }),
    entry(4, 1, 'reviewed', { review: 'first' }),
    entry(5, 1, 'reviewed', { review: 'second' }),
    entry(6, 2, 'prompted'),
  ];
  expect(timelineRows(entries, spend(9))).toMatchObject([
    { number: 1, at: 1, endedAt: 5, review: 'second', spendBefore: spend(1), spendAfter: spend(6) },
    { type: 'interrupted' },
    { number: 2, endedAt: null, review: null, spendAfter: spend(9) },
  ]);
});

test('a pause ends the round, so the night after it does not count', () => {
  const entries = [entry(1, 1, 'prompted'), entry(2, 1, 'settled'), entry(900, 2, 'prompted')];
  expect(timelineRows(entries, spend(900))[0]).toMatchObject({ endedAt: 2, review: null });
});

test('the chart of a long goal is thinned out, and ends at the present total', () => {
  const series = spendSeries(
    Array.from({ length: 1_000 }, (_, index) => entry(index, index + 1, 'prompted')),
    spend(5_000),
  );
  expect(series).toHaveLength(25);
  expect(series.at(-1)).toEqual({ round: 1_000, spend: spend(5_000) });
});
