import { expect, test } from 'vitest';
import { BLANK_CHOICES, BLANK_DRAFT, readForm, readPath } from './form';

const form = {
  ...BLANK_DRAFT,
  scheduled: false,
  directory: '/code/app',
  objective: 'Do it',
  sessionId: 'ses_1',
  after: 'abcd',
};

test.each([
  [' ~/code ', '/home/ann', '/home/ann/code'],
  ['"C:\\My code"', 'C:\\Users\\ann', 'C:\\My code'],
  ['~bob/code', '/home/ann', '~bob/code'],
  ['/code/app/', '', '/code/app'],
  ['C:\\', '', 'C:\\'],
  ['/', '', '/'],
  ['~/code', '', '~/code'],
])('the path %s with home "%s"', (typed, home, path) => {
  expect(readPath(typed, home)).toBe(path);
});

test('a choice that the form has hidden is not sent', () => {
  const choices = { ...BLANK_CHOICES, worktree: true };
  expect(readForm(form)).toMatchObject({ sessionId: 'ses_1', after: 'abcd' });
  expect(readForm({ ...form, choices })).not.toHaveProperty('sessionId');
  expect(readForm({ ...form, scheduled: true })).not.toHaveProperty('after');
  expect(readForm({ ...form, choices, source: 'fork', sourceSession: 'ses_2' })).not.toHaveProperty(
    'worktree',
  );
});
