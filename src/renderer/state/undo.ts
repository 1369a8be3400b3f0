import { isSame } from './merge';
import { navigation, show, type View } from './navigation';
import { createStore, type Store } from './store';
import { showToast } from './toast';

interface Undoable {
  /** What happened, such as "Draft discarded". */
  text: string;
  view: View;
  restore: () => void;
}

const MAX_UNDOABLE = 50;

/** Newest last. */
export const undoable = createStore<{ steps: Undoable[] }>({ steps: [] });

/** Overwrites what the person may have typed, in a way that can be undone. */
export function replaceWithUndo<State extends object>(
  store: Store<State>,
  patch: Partial<State>,
  text: string,
): void {
  const present = (): Partial<State> =>
    Object.fromEntries(Object.entries(store.get()).filter(([key]) => key in patch)) as Partial<State>;
  const before = present();
  store.set(patch);
  function restore(): void {
    if (isSame(present(), patch)) store.set(before);
    else replaceWithUndo(store, before, 'What you typed since was replaced');
  }
  const step = { text, view: navigation.get().view, restore };
  undoable.set({ steps: [...undoable.get().steps, step].slice(-MAX_UNDOABLE) });
  showToast({ text, action: { label: 'Undo', run: undo } });
}

export function undo(): void {
  const { steps } = undoable.get();
  const step = steps.at(-1);
  if (!step) return;
  undoable.set({ steps: steps.slice(0, -1) });
  show(step.view);
  step.restore();
}
