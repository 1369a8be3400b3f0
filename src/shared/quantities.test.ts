import { expect, test } from 'vitest';
import { parseCost, parseCount, parseDelay, parseDuration, parseTokens, writeCost } from './quantities';

const PARSERS = { tokens: parseTokens, cost: parseCost, time: parseDuration, count: parseCount };

test.each([
  [
    'tokens',
    200_000,
    ['200k', ' 200 K ', '200,000', '200 000', '200\u00A0000', '200_000', '２００ｋ', '200k tokens'],
  ],
  ['tokens', 1_500_000, ['1.5M', '1,5m', '1,500,000', '1.500.000', '1.5 million']],
  ['tokens', 1100, ['1.1k']],
  ['cost', 5, ['5', '$5', '$ 5.00', '5$', '5 USD', '5,00']],
  ['cost', 0.125, ['$0.125', '.125']],
  ['cost', 1200.5, ['$1,200.50']],
  [
    'time',
    5_400_000,
    ['90m', '1h 30m', '1h30m', '1.5h', '1,5 H', '90 min', '1 hour and 30 minutes', '5400s'],
  ],
  ['count', 1000, ['1000', '1,000', '1k']],
] as const)('%s of %d', (kind, value, spellings) => {
  for (const typed of spellings) expect(PARSERS[kind](typed), typed).toBe(value);
});

test.each([
  ['tokens', '200.000', 'two ways'],
  ['tokens', '1,500k', 'two ways'],
  ['tokens', '1.5', 'whole number'],
  ['tokens', '5 constructor', 'not a number of tokens'],
  ['tokens', '9'.repeat(20), 'too large'],
  ['tokens', '9'.repeat(1000), 'too long'],
  ['cost', '€5', 'US dollars'],
  ['cost', '-$5', 'negative'],
  ['cost', '1.500', 'two ways'],
  ['time', '90', 'no unit'],
  ['time', '1h30', 'no unit'],
  ['time', '1:30', 'hours or minutes'],
  ['time', '1h 2h', 'repeats a unit'],
  ['time', '2 months', 'not a length of time'],
  ['count', '0', 'above zero'],
  ['count', ' ', 'empty'],
] as const)('%s "%s" is refused as %s, with an example', (kind, typed, cause) => {
  expect(() => PARSERS[kind](typed)).toThrow(new RegExp(`${cause}.*Write it like`));
});

test('a delay can be zero, in a real unit or in none', () => {
  expect(['0', ' 00 ', '0s', '0.0 Minutes', '1.5s'].map(parseDelay)).toEqual([0, 0, 0, 0, 1500]);
  expect(() => parseDelay('0 bananas')).toThrow(/not a length of time/);
});

test.each([
  [7.5, '$7.50'],
  [1200, '$1,200.00'],
  [0.001, '$0.001'],
  [1.125, '$1.1250'],
])('a cost of %d is written as %s, and read back whole', (cost, written) => {
  expect(writeCost(cost)).toBe(written);
  expect(parseCost(written)).toBe(cost);
});
