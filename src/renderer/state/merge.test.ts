import { expect, test } from 'vitest';
import { rebase, withDefaults } from './merge';

test('only what was changed is carried over', () => {
  const base = { limits: { rounds: '', cost: '$2.50' }, checks: ['a', 'both'] };
  const edited = { limits: { rounds: '7', cost: '$2.50' }, checks: ['a', 'typed'] };
  const onto = { limits: { rounds: '3', cost: '' }, checks: ['b', 'both'] };
  expect(rebase(edited, base, onto)).toEqual({ limits: { rounds: '7', cost: '' }, checks: ['b', 'typed'] });
});

test('a value stored by an older version gains the new fields and loses the old', () => {
  const blank = { text: '', choices: { model: '', folders: [] }, proposal: null };
  const stored = { text: 'Hi', chosen: true, choices: { model: 'a/b' } };
  expect(withDefaults(stored, blank)).toEqual({
    ...blank,
    text: 'Hi',
    choices: { model: 'a/b', folders: [] },
  });
});
