import { expect, test } from 'vitest';
import { headOf } from './patch-head';

const FILE = 'diff --git a/a b/a\n--- a/a\n+++ b/a\n';
const FIRST = '@@ -1,5 +1,5 @@ main\n a\n-b\n-c\n-d\n+B\n+C\n+D\n e\n';
const SECOND = '@@ -20,2 +20,3 @@\n x\n+y\n z\n\\ No newline at end of file\n';

test.each([
  ['all of a short patch', 100, FIRST + SECOND],
  ['removed lines with their replacements', 2, '@@ -1,2 +1,3 @@ main\n a\n-b\n+B\n+C\n'],
  ['a cut among added lines', 5, '@@ -1,4 +1,2 @@ main\n a\n-b\n-c\n-d\n+B\n'],
  ['no empty hunk', 8, FIRST],
  ['a cut in a later hunk', 10, `${FIRST}@@ -20,1 +20,2 @@\n x\n+y\n`],
])('the head of a patch holds %s', (_, rows, hunks) => {
  expect(headOf(FILE + FIRST + SECOND, rows)).toBe(FILE + hunks);
});

test('the head of a removal takes nothing from what follows it', () => {
  expect(headOf(`${FILE}@@ -1,4 +1,2 @@\n-a\n-b\n-c\n d\n+e\n`, 2)).toBe(`${FILE}@@ -1,2 +1,0 @@\n-a\n-b\n`);
  expect(headOf(`${FILE}@@ -1,3 +0,0 @@\n-a\n-b\n-c\n`, 2)).toBe(`${FILE}@@ -1,2 +0,0 @@\n-a\n-b\n`);
});
