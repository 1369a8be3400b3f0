import type { Services } from './services';

const GOALS_BATCH_MS = 30;
const LIVE_BATCH_MS = 250;

/** Collects ids, and hands them over together after a moment. */
function batch({ clock }: Services, delayMs: number, flush: (ids: string[]) => void): (id: string) => void {
  const ids = new Set<string>();
  return (id) => {
    if (ids.size === 0) {
      clock.after(delayMs, () => {
        const due = [...ids];
        ids.clear();
        flush(due);
      });
    }
    ids.add(id);
  };
}

/** Turns changes in the stores into events for clients. Returns the function that reports an agent's live output. */
export function broadcastChanges(services: Services): (goalId: string) => void {
  const { goals, settings, connections, folder, events } = services;
  const goalChanged = batch(services, GOALS_BATCH_MS, (ids) => {
    const changed = ids.flatMap((id) => goals.summary(id) ?? []);
    const removed = ids.filter((id) => !goals.summary(id));
    events.emit({ type: 'goals', changed, removed, costToday: goals.costToday() });
  });
  goals.changed.on(({ before, after }) => {
    const goal = after ?? before;
    if (goal) goalChanged(goal.id);
  });
  settings.changed.on((value) => {
    events.emit({ type: 'settings', settings: value });
    // Whether the daily budget holds them back may have changed.
    for (const { id, state } of goals.unarchived()) if (state.status === 'stopped') goalChanged(id);
  });
  connections.changed.on((list) => events.emit({ type: 'connections', connections: list }));
  folder.problemsChanged.on((problems) => events.emit({ type: 'problems', problems }));
  return batch(services, LIVE_BATCH_MS, (ids) =>
    ids.forEach((goalId) => events.emit({ type: 'live', goalId })),
  );
}
