import { expect, test } from 'vitest';
import { indexOfLine, linesOf } from './patch-lines';

test('each line has its number in its own file, whatever its text looks like', () => {
  const lines = linesOf(
    [
      'diff --git a/a b/a',
      '--- a/a',
      '+++ b/a',
      '@@ -4,2 +7,2 @@',
      ' same',
      '--- old',
      '\\ No newline',
      '+++ new',
      '@@ -20 +23,0 @@',
      '-last',
      '',
    ].join('\n'),
  );
  expect(lines.map(({ side, number, code, beginsChange }) => [side, number, code, beginsChange])).toEqual([
    ['additions', 7, 'same', false],
    ['deletions', 5, '-- old', true],
    ['additions', 8, '++ new', false],
    ['deletions', 20, 'last', true],
  ]);
  // An unchanged line can be picked on either side of a split.
  expect(indexOfLine(lines, { side: 'deletions', number: 4 })).toBe(0);
  expect(indexOfLine(lines, { side: 'additions', number: 4 })).toBe(-1);
});
