import { expect, test } from 'vitest';
import { diffLines } from './diff-lines';

const HEAD = 'diff --git a/q.sql b/q.sql\nindex 1..2 100644\n--- a/q.sql\n+++ b/q.sql\n';

test('content that looks like a header is still content, and each side keeps its own numbers', () => {
  expect(diffLines(`${HEAD}@@ -7,2 +9 @@\n--- comment\r\n keep\n\\ No newline at end of file\n`)).toEqual([
    { kind: 'hunk', text: '@@ -7,2 +9 @@' },
    { kind: 'removed', text: '-- comment', before: 7 },
    { kind: 'context', text: 'keep', before: 8, after: 9 },
    { kind: 'note', text: 'No newline at end of file' },
  ]);
});

test('a diff with no hunk says what git said', () => {
  expect(diffLines('diff --git a/i b/i\nindex 1..2\nBinary files a/i and b/i differ\n')).toEqual([
    { kind: 'note', text: 'Binary files a/i and b/i differ' },
  ]);
});
