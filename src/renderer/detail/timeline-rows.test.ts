import { expect, test } from 'vitest';
import { NO_USAGE } from '../../shared/usage';
import { spendSeries } from './spend-series';
import { describeIncident, isTurn, timelineRows } from './timeline-rows';

const spend = (tokens) => ({ worker: { ...NO_USAGE, tokens }, subagents: NO_USAGE, judges: NO_USAGE });
const entry = (at, round, type, more = {}) => ({ at, round, type, spend: spend(at), ...more });
const goal = (tokens, more = {}) => ({
  spend: spend(tokens),
  attempts: [{ model: 'a/first', sessionId: 'one' }],
  activity: null,
  personTurn: null,
  instructions: [],
  ...more,
});
const blocked = [
  entry(1, 1, 'prompted'),
  entry(2, 1, 'reviewed', { review: 'first' }),
  entry(2, 1, 'settled'),
];
const turns = (...args) => timelineRows(...args).filter(isTurn);

test('a round that was cut and prompted again is one row', () => {
  const entries = [
    entry(1, 1, 'prompted'),
    entry(2, 1, 'interrupted'),
    entry(3, 1, 'prompted', { cause: 'recover' }),
    entry(5, 1, 'reviewed', { review: 'first' }),
    entry(6, 2, 'prompted'),
  ];
  expect(timelineRows(entries, goal(9))).toMatchObject([
    { number: 1, at: 1, endedAt: 5, review: 'first', spendBefore: spend(1), spendAfter: spend(6) },
    { type: 'interrupted' },
    { number: 2, endedAt: null, review: null, spendAfter: spend(9) },
  ]);
});

test.each([
  ['messaged', 'reply'],
  ['accepted', 'second-review'],
])('a review after the person has %s leaves the round as it was', (deed, type) => {
  const entries = [...blocked, entry(500, 1, deed), entry(504, 1, 'reviewed', { review: 'second' })];
  expect(turns(entries, goal(504))).toMatchObject([
    { type: 'round', endedAt: 2, review: 'first' },
    { type, at: 500, endedAt: 504, review: 'second', spendBefore: spend(500), spendAfter: spend(504) },
  ]);
});

test('a message during a round belongs to that round', () => {
  const entries = [
    entry(1, 1, 'prompted'),
    entry(2, 1, 'messaged'),
    entry(3, 1, 'reviewed', { review: 'one' }),
  ];
  expect(turns(entries, goal(3))).toMatchObject([{ type: 'round', review: 'one' }]);
});

test.each([
  ['runs', goal(5, { personTurn: { kind: 'working' } }), ['round', 'reply']],
  ['has ended', goal(8), ['round', 'reply']],
  ['never began', goal(5, { activity: { kind: 'working' }, instructions: [{ pending: true }] }), ['round']],
])('a reply that %s has a row only if it took place', (_, now, types) => {
  expect(turns([...blocked, entry(5, 1, 'messaged')], now).map(({ type }) => type)).toEqual(types);
});

test("a kept message gets no reply, though the stopped turn's spend is counted after it", () => {
  const entries = [...blocked, entry(5, 1, 'messaged', { kept: true })];
  expect(turns(entries, goal(8)).map(({ type }) => type)).toEqual(['round']);
});

test('rounds name their models, and a fresh session differs from a change of model', () => {
  const rows = timelineRows(
    [
      entry(1, 1, 'prompted'),
      entry(2, 1, 'attempted', { model: 'b/second', sessionId: 'one' }),
      entry(3, 1, 'prompted', { cause: 'recover' }),
      entry(4, 1, 'attempted', { model: 'b/second', sessionId: 'two' }),
      entry(5, 2, 'prompted'),
    ],
    goal(5),
  );
  expect(rows.map((row) => (isTurn(row) ? row.models : describeIncident(row).text))).toEqual([
    ['a/first', 'b/second'],
    'Switched to b/second',
    'Fresh session with b/second',
    ['b/second'],
  ]);
});

test('a pause ends the round, so the night after it does not count', () => {
  const entries = [entry(1, 1, 'prompted'), entry(2, 1, 'settled'), entry(900, 2, 'prompted')];
  expect(timelineRows(entries, goal(900))[0]).toMatchObject({ endedAt: 2, review: null });
  const judgedLate = entries.with(2, entry(900, 1, 'reviewed', { review: 'late' }));
  expect(timelineRows(judgedLate, goal(900))[0]).toMatchObject({ endedAt: 2, review: 'late' });
});

test('the chart of a long goal is thinned out, and ends at the present total', () => {
  const entries = Array.from({ length: 1_000 }, (_, index) => entry(index, index + 1, 'prompted'));
  const series = spendSeries(
    timelineRows([...entries, entry(1_001, 1_000, 'settled'), entry(1_002, 1_000, 'messaged')], goal(5_000)),
  );
  expect(series).toHaveLength(25);
  expect(series.at(-1)).toEqual({ round: 1_000, spend: spend(5_000) });
});
