import { expect, test } from 'vitest';
import { metricOf } from './metric';

test('the flags make a metric, and change only their own part of one', () => {
  expect(metricOf({})).toBeUndefined();
  expect(metricOf({ metric: false })).toBeNull();
  const metric = metricOf({ metric: 'make bench', lower: true, target: '20%' });
  expect(metric).toEqual({
    command: 'make bench',
    better: 'lower',
    target: { kind: 'percent', percent: 20 },
    timeoutMs: 600_000,
  });
  expect(metricOf({ target: '0' }, metric)).toEqual({ ...metric, target: { kind: 'value', value: 0 } });
  expect(metricOf({ target: 'none' }, metric)).toEqual({ ...metric, target: null });
  expect(metricOf({ metricTimeout: '1h' }, metric)).toEqual({ ...metric, timeoutMs: 3_600_000 });
});

test.for([
  [{ metric: 'x' }, '--lower or --higher'],
  [{ metric: 'x', lower: true, higher: true }, 'not both'],
  [{ target: '5' }, 'Give --metric'],
  [{ metric: 'x', lower: true, target: 'fast' }, '--target:'],
] as const)('%j is refused', ([flags, message]) => {
  expect(() => metricOf(flags)).toThrow(message);
});
