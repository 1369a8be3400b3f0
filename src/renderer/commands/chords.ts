type Press = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

/** A key press as actions name it. Shift is left out of a sign such as `?`, which may need it on any layout. */
export function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }: Press, mac: boolean): string {
  const isSign = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  return [
    (mac ? metaKey : ctrlKey) && 'Mod',
    (mac ? ctrlKey : metaKey) && 'Other',
    altKey && 'Alt',
    shiftKey && !isSign && 'Shift',
    key.length === 1 ? key.toLowerCase() : key,
  ]
    .filter(Boolean)
    .join('+');
}

const CAPS: Record<string, [mac: string, other: string]> = {
  Mod: ['⌘', 'Ctrl'],
  Alt: ['⌥', 'Alt'],
  Shift: ['⇧', 'Shift'],
  ArrowUp: ['↑', '↑'],
  ArrowDown: ['↓', '↓'],
};

export function keyCaps(chord: string, mac: boolean): string[] {
  return chord
    .split('+')
    .map((key) => CAPS[key]?.[mac ? 0 : 1] ?? (key.length === 1 ? key.toUpperCase() : key));
}
