import { expect, test } from 'vitest';
import { parseTarget } from './metric-target';

test.each([
  ['120', { kind: 'value', value: 120 }],
  [' 1,234.5 ', { kind: 'value', value: 1234.5 }],
  ['0', { kind: 'value', value: 0 }],
  ['-0,5', { kind: 'value', value: -0.5 }],
  ['1.2E-3', { kind: 'value', value: 0.0012 }],
  ['20%', { kind: 'percent', percent: 20 }],
  ['２.５ ％', { kind: 'percent', percent: 2.5 }],
])('the target "%s" is read', (typed, target) => expect(parseTarget(typed)).toEqual(target));

test.each([
  ['', /empty/],
  ['fast', /is not a number/],
  ['77 ms', /with no unit/],
  ['1,2,3', /is not a number/],
  ['-20%', /above zero/],
])('the target "%s" is refused', (typed, cause) => expect(() => parseTarget(typed)).toThrow(cause));
