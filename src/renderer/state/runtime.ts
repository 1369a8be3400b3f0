import type { ConnectionInfo } from '../../shared/connection';
import type { Destination, WindowEvent } from '../../shared/events';
import type { GoalSummary } from '../../shared/goal';
import type { Settings } from '../../shared/settings';
import { groupGoals, nextNeedingMe, type Grouped } from '../list/grouping';
import { asFailure, send } from './bridge';
import { navigation, openGoalId, show, showGoal } from './navigation';
import { createStore, useStore } from './store';

/** The window's copy of what the runtime knows. Only the runtime's replies and events change it. */
interface RuntimeState {
  loaded: boolean;
  failure: string | null;
  goals: ReadonlyMap<string, GoalSummary>;
  grouped: Grouped;
  costToday: number;
  problems: string[];
  connections: ConnectionInfo[];
  settings: Settings | null;
  /** Counts the changes to schedules. */
  schedulesVersion: number;
  host: { version: string; platform: string; home: string };
}

export const runtime = createStore<RuntimeState>({
  loaded: false,
  failure: null,
  goals: new Map(),
  grouped: groupGoals([]),
  costToday: 0,
  problems: [],
  connections: [],
  settings: null,
  schedulesVersion: 0,
  host: { version: '', platform: '', home: '' },
});

/** Events that arrive during a load, which may be newer than its replies. */
let held: WindowEvent[] | null = null;

export function followRuntime(): void {
  window.goalkeeper.onEvent((event) => (held ? held.push(event) : apply(event)));
  void loadRuntime();
}

export async function loadRuntime(): Promise<void> {
  const events: WindowEvent[] = [];
  held = events;
  try {
    const [{ destination, ...host }, { goals, ...totals }, settings, connections] = await Promise.all([
      send('windowReady', {}),
      send('getOverview', {}),
      send('getSettings', {}),
      send('listConnections', {}),
    ]);
    const byId = new Map(goals.map((goal) => [goal.id, goal]));
    runtime.set({ ...totals, ...withGoals(byId), host, settings, connections, loaded: true, failure: null });
    if (destination) goTo(destination);
  } catch (error) {
    runtime.set({ failure: asFailure(error).message });
  }
  held = null;
  events.forEach(apply);
}

function withGoals(goals: Map<string, GoalSummary>): Pick<RuntimeState, 'goals' | 'grouped'> {
  return { goals, grouped: groupGoals(goals.values()) };
}

function apply(event: WindowEvent): void {
  switch (event.type) {
    case 'goals': {
      const goals = new Map(runtime.get().goals);
      for (const goal of event.changed) goals.set(goal.id, goal);
      for (const id of event.removed) goals.delete(id);
      if (event.removed.some((id) => id === openGoalId(navigation.get())))
        navigation.set({ view: { name: 'overview' } });
      return runtime.set({ ...withGoals(goals), costToday: event.costToday });
    }
    case 'connections':
      return runtime.set({ connections: event.connections });
    case 'settings':
      return runtime.set({ settings: event.settings });
    case 'problems':
      return runtime.set({ problems: event.problems });
    case 'schedules':
      return runtime.set({ schedulesVersion: runtime.get().schedulesVersion + 1 });
    case 'navigate':
      return goTo(event.to);
    case 'live':
      return;
  }
}

export function goTo(destination: Destination): void {
  if (destination.view === 'goal') return showGoal(destination.goalId);
  if (destination.view === 'commands') return navigation.set({ commandMenu: true });
  if (destination.view !== 'next-needing-me') return show({ name: destination.view });
  const next = nextNeedingMe(runtime.get().grouped, openGoalId(navigation.get()));
  show(next ? { name: 'goal', goalId: next.id } : { name: 'overview' });
}

/** For screens, which are only drawn once the runtime has answered. */
export function useSettings(): Settings {
  return useStore(runtime, (state) => state.settings!);
}

export function useHome(): string {
  return useStore(runtime, (state) => state.host.home);
}
