import type { Schedule } from './schedule';

/** Null unless a run is owed and cannot start. It lasts until one starts, or the schedule is edited, paused or removed. */
export function failureReport({ title, lastRun, paused }: Omit<Schedule, 'nextRuns'>): string | null {
  if (paused || !lastRun?.problem || lastRun.goalId !== null) return null;
  return `The scheduled goal "${title}" could not start, and will be tried again. ${lastRun.problem}`;
}
