import { expect, test } from 'vitest';
import { parseIntent } from './slash-command';

test.each([
  ['  ', { verb: 'status' }],
  ['Pause \n', { verb: 'pause' }],
  ['clear the lint warnings', { verb: 'start', objective: 'clear the lint warnings' }],
  ['editor opens in a second', { verb: 'start', objective: 'editor opens in a second' }],
  ['edit\n- one\n- two', { verb: 'edit', objective: '- one\n- two' }],
  ['edit', { verb: 'edit', objective: '' }],
])('/goal %j', (typed, intent) => {
  expect(parseIntent(typed)).toEqual(intent);
});
