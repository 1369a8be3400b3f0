import { createStore } from './store';

export type SettingsSection = 'goals' | 'proof' | 'notifications' | 'connections' | 'app';

/** What the Changes view shows: one round or the whole goal, and which file. */
export interface ChangesPlace {
  round?: number;
  path?: string;
}

export type View =
  | { name: 'overview' | 'schedules' | 'setup' }
  | { name: 'new-goal'; scheduled?: boolean }
  | { name: 'settings'; section?: SettingsSection }
  | { name: 'goal'; goalId: string; toAnswer?: boolean; changes?: ChangesPlace };

interface Navigation {
  view: View;
  search: string;
  commandMenu: boolean;
}

export const navigation = createStore<Navigation>({
  view: { name: 'overview' },
  search: '',
  commandMenu: false,
});

export function show(view: View): void {
  // A field that saves on losing the focus hears nothing when it is simply removed.
  document.querySelector<HTMLElement>('main input:focus')?.blur();
  navigation.set({ view, commandMenu: false });
}

export function showGoal(goalId: string): void {
  show({ name: 'goal', goalId });
}

export function showChanges(goalId: string, changes: ChangesPlace = {}): void {
  show({ name: 'goal', goalId, changes });
}

export function openGoalId({ view }: Navigation): string | null {
  return view.name === 'goal' ? view.goalId : null;
}
