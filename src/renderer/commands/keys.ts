import { useEffect } from 'react';
import { runtime } from '../state/runtime';
import { actions, goalActions } from './actions';
import { chordOf } from './chords';

const TAKES_KEYS = 'textarea, select, input:not([type=checkbox], [type=radio]), [role=menu]';

export function isMac(): boolean {
  return runtime.get().host.platform === 'darwin';
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || document.querySelector('dialog[open]')) return;
  const chord = chordOf(event, isMac());
  const field = event.target instanceof Element ? event.target.closest<HTMLElement>(TAKES_KEYS) : null;
  if (field && chord === 'Escape' && !field.matches('[type=search], [role=menu]')) return field.blur();
  if (field && !chord.startsWith('Mod+')) return;
  const offered = actions.get();
  const { app } = offered;
  const action = [...goalActions(offered), ...app].find(({ keys }) => keys?.includes(chord));
  // A held key may walk a list, but must not pause and resume a goal over and over.
  if (!action || (event.repeat && !action.repeats && !app.includes(action))) return;
  event.preventDefault();
  action.run();
}

export function useKeys(): void {
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}
