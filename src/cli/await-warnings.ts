import { setTimeout as delay } from 'node:timers/promises';
import type { Execute } from '../shared/commands';
import type { Goal } from '../shared/goal';

const OWN_WORK_MS = 15_000;
/** A set-up command, a check or the person's turn in the session can run for minutes. */
const OTHER_WORK_MS = 2_000;
const LOOK_INTERVAL_MS = 50;

/**
 * A new goal, once it has looked at its files and tried its checks. That is where a mistyped glob or check shows,
 * and the person who typed it is about to walk away.
 */
export async function awaitWarnings(execute: Execute, started: Goal, mayBeBusy = false): Promise<Goal> {
  if (started.checks.length === 0 && !started.metric && started.protect.length === 0 && !started.worktree)
    return started;
  const since = performance.now();
  let goal = started;
  while (performance.now() - since < waitMsFor(goal, mayBeBusy)) {
    await delay(LOOK_INTERVAL_MS);
    goal = await execute('getGoal', { id: started.id });
  }
  return goal;
}

function waitMsFor({ activity, rounds, worktree }: Goal, mayBeBusy: boolean): number {
  const step = activity?.preparing;
  if (step)
    return step === 'checkpoint' || (step === 'setup' && !worktree?.setup) ? OWN_WORK_MS : OTHER_WORK_MS;
  // With no cause given, the loop has yet to get to it.
  const isAboutToPrepare = rounds === 0 && activity !== null && !activity.why;
  if (!isAboutToPrepare) return 0;
  return mayBeBusy ? OTHER_WORK_MS : OWN_WORK_MS;
}
