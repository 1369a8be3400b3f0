import { useLayoutEffect } from 'react';
import type { Failure } from '../../shared/errors';
import { asFailure } from '../state/bridge';
import { createStore } from '../state/store';

/** Something that the person can do now, from the command menu or with a key. */
export interface Action {
  label: string;
  /** Such as `p`, `Shift+c` or `Mod+k`. `Mod` is Command on macOS and Control elsewhere. */
  keys?: string[];
  run: () => void;
}

interface Offered {
  goal: Action[];
  app: Action[];
  /** Of an action that has no control on screen to show it beside. */
  failure: Failure | null;
}

export const actions = createStore<Offered>({ goal: [], app: [], failure: null });

/** Offers actions for as long as the calling component is on screen. */
export function useOffer(scope: 'goal' | 'app', offered: Action[]): void {
  useLayoutEffect(() => {
    actions.set({ [scope]: offered });
    return () => actions.set({ [scope]: [] });
  }, [scope, offered]);
}

export function runInBackground(command: Promise<unknown>): void {
  actions.set({ failure: null });
  command.catch((error: unknown) => actions.set({ failure: asFailure(error) }));
}
