import type { GoalSummary } from './goal';

const DAY_MS = 24 * 3_600_000;

/** Whether something happened to a goal while the person was away: in the last day, or since they last looked. */
export function isRecent({ unread }: Pick<GoalSummary, 'unread'>, at: number | null, now: number): boolean {
  return unread || now - (at ?? 0) < DAY_MS;
}
