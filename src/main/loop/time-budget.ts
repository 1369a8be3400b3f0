import type { Look } from './look';

const MIN_RECHECK_MS = 100;

/**
 * Checks, judges and a set-up command run inside a look, and their time counts too. Calls `cutOff` if the time
 * budget runs out during this one, and returns a function that ends the watch.
 */
export function whenTimeIsSpent({ parts, cache, goal: { id } }: Look, cutOff: () => void): () => void {
  const { goals, clock } = parts;
  const timeLeftMs = (): number => {
    const goal = goals.peek(id);
    if (goal?.state.status !== 'active') return Infinity;
    const unbookedMs = cache.workingSince === null ? 0 : Math.round(clock.awakeMs() - cache.workingSince);
    return (goal.brief.limits.timeMs ?? Infinity) - goal.ledger.workingMs - unbookedMs;
  };
  let cancel = (): void => {};
  const checkAfter = (delayMs: number): void => {
    if (delayMs === Infinity) return;
    cancel = clock.after(delayMs, () => {
      // Only working time counts. A goal that waits with a moment left must still get to the end of its looks.
      const leftMs = timeLeftMs();
      if (leftMs <= 0) cutOff();
      else checkAfter(Math.max(leftMs, MIN_RECHECK_MS));
    });
  };
  if (timeLeftMs() > 0) checkAfter(timeLeftMs());
  return () => cancel();
}
