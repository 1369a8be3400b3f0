import { setTimeout as delay } from 'node:timers/promises';
import type { Execute } from '../shared/commands';
import type { Goal } from '../shared/goal';

/** A set-up command or a check can run for minutes, so those get only a moment. */
const WAIT_MS = { checkpoint: 15_000, setup: 2_000, baseline: 2_000, metric: 2_000 };
const LOOK_INTERVAL_MS = 50;

/**
 * A new goal, once it has looked at its files and tried its checks. That is where a mistyped glob or check shows,
 * and the person who typed it is about to walk away.
 */
export async function awaitWarnings(execute: Execute, started: Goal): Promise<Goal> {
  if (started.checks.length === 0 && started.protect.length === 0 && !started.worktree) return started;
  const since = performance.now();
  let goal = started;
  while (performance.now() - since < waitMsFor(goal)) {
    await delay(LOOK_INTERVAL_MS);
    goal = await execute('getGoal', { id: started.id });
  }
  return goal;
}

function waitMsFor({ activity }: Goal): number {
  if (activity?.preparing) return WAIT_MS[activity.preparing];
  // Queued with no cause: the loop has yet to take its first look.
  return activity?.kind === 'queued' && !activity.why ? WAIT_MS.checkpoint : 0;
}
