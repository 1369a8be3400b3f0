import type { Status } from '../shared/goal';

export const EXIT = { ok: 0, error: 1 } as const;

/** How a command that follows a goal ends. */
export const EXIT_BY_STATUS: Record<Exclude<Status, 'active'>, number> = {
  complete: 0,
  blocked: 2,
  budgetLimited: 3,
  paused: 4,
};
