import { expect, test } from 'vitest';
import { sharedFolder } from './words';

test.each([
  [['a/b/one.ts', 'a/b/two.ts'], 'a/b/'],
  [['a/b/one.ts', 'a/bc/one.ts'], 'a/'],
  [['a/one.ts', 'two.ts'], ''],
  [['a/one.ts', 'a/one.ts'], ''],
])('%j lie in "%s"', (paths, folder) => {
  expect(sharedFolder(paths)).toBe(folder);
});
