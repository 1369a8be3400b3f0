import { expect, test } from 'vitest';
import { BLANK_TERMS, readTerms, termsOf } from './terms';

const goal = {
  checks: [{ command: 'make', timeoutMs: 90_500 }],
  protect: ['test/**'],
  limits: { maxRounds: 25, tokens: 1_234_567, cost: 1.125, timeMs: 3_661_000 },
  auditor: null,
  autoContinue: true,
};
const withLimits = (terms, limits) => ({ ...terms, limits: { ...terms.limits, ...limits } });

test('an untouched form changes nothing, though it shows rounded figures', () => {
  expect(readTerms(termsOf(goal), termsOf(goal))).toEqual({});
  expect(readTerms(BLANK_TERMS)).toEqual({});
});

test('an emptied limit is lifted in an edit, and "none" lifts a default in a new goal', () => {
  expect(readTerms(withLimits(termsOf(goal), { cost: ' ' }), termsOf(goal))).toEqual({
    limits: { cost: null },
  });
  expect(readTerms(withLimits(BLANK_TERMS, { tokens: 'None' }))).toEqual({ limits: { tokens: null } });
});

test('rounds cannot be lifted, and the complaint names the field', () => {
  expect(() => readTerms(withLimits(BLANK_TERMS, { maxRounds: 'none' }))).toThrow(/^Rounds: "none"/);
});

test('a check that is typed but not added counts once, and an emptied one not at all', () => {
  const checks = [
    { command: 'make', timeout: '2m' },
    { command: ' ', timeout: '' },
  ];
  expect(readTerms({ ...BLANK_TERMS, checks, nextCheck: ' make ' }).checks).toEqual([
    { command: 'make', timeoutMs: 120_000 },
  ]);
  expect(readTerms({ ...BLANK_TERMS, nextCheck: 'make lint' }).checks).toEqual([{ command: 'make lint' }]);
});
