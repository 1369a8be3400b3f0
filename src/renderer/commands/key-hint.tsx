import type { ReactNode } from 'react';
import { keyCaps } from './chords';
import { isMac } from './keys';

export function KeyHint({ chord }: { chord: string | undefined }): ReactNode {
  if (!chord) return null;
  return (
    <span className="key-hint">
      {keyCaps(chord, isMac()).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}
