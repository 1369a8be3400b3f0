import { expect, test } from 'vitest';
import { parseAddress, plainHttpWarning } from './address';

test.each([
  ['localhost:4096', 'http://localhost:4096'],
  [' HTTP://127.0.0.1:4096/ ', 'http://127.0.0.1:4096'],
  ['https://box.invalid/opencode/?tab=1#x', 'https://box.invalid/opencode'],
  ['[::1]:4096', 'http://[::1]:4096'],
])('"%s" is %s', (typed, url) => {
  expect(parseAddress(typed)).toEqual({ url, username: 'opencode', password: null });
});

test('a password in the address is taken out of it', () => {
  expect(parseAddress('https://me:p%40ss%@box.invalid')).toEqual({
    url: 'https://box.invalid',
    username: 'me',
    password: 'p@ss%',
  });
});

test.each(['ftp://me:secret@box.invalid', 'my server', 'http://'])(
  '"%s" is refused, and not quoted',
  (typed) => {
    expect(() => parseAddress(typed)).toThrow(/^That is not a server's address\. Give one such as \S+$/);
  },
);

test.each([
  ['http://box.invalid', 'secret', true],
  ['http://127.0.0.1.invalid', 'secret', true],
  ['http://box.invalid', null, false],
  ['https://box.invalid', 'secret', false],
  ['http://localhost:1', 'secret', false],
  ['http://127.0.0.2:1', 'secret', false],
  ['http://[::1]:1', 'secret', false],
])('%s with password %s warns: %s', (url, password, warns) => {
  expect(plainHttpWarning({ url, username: 'opencode', password }) !== null).toBe(warns);
});
