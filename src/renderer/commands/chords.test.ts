import { expect, test } from 'vitest';
import { chordOf } from './chords';

test.each([
  [{ key: 'k', metaKey: true }, true, 'Mod+k'],
  [{ key: 'k', ctrlKey: true }, false, 'Mod+k'],
  [{ key: 'k', ctrlKey: true }, true, 'Other+k'],
  [{ key: 'U', shiftKey: true }, false, 'Shift+u'],
  [{ key: 'P' }, false, 'p'],
  [{ key: '/', shiftKey: true }, false, '/'],
  [{ key: 'ArrowUp', altKey: true }, false, 'Alt+ArrowUp'],
])('%o on macOS: %s is %s', (press, mac, chord) => {
  expect(chordOf(press, mac)).toBe(chord);
});
