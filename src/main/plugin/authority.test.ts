import { expect, test } from 'vitest';
import { isPersonsTurn } from './authority';

/** `call` is the reply that calls the tool. */
const history = (words) =>
  words.split(' ').map((id) => {
    if (id === 'compaction') return { kind: 'compaction', id };
    return ['call', 'step'].includes(id) ? { kind: 'step', id } : { kind: 'prompt', id, author: id };
  });

test.each([
  ['person call', true],
  ['goalkeeper step person step call', true],
  ['person step compaction opencode call', true],
  ['person step goalkeeper call', false],
  ['goalkeeper call person', false],
  ['person step goalkeeper compaction opencode call', false],
  ['person step opencode call', false],
  ['step step call', false],
  ['person step', false],
])('"%s" is a turn of the person: %s', (words, expected) => {
  expect(isPersonsTurn(history(words), 'call')).toBe(expected);
});
