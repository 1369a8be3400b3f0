import { formatClockTime } from '../../shared/format';
import type { Reason } from '../../shared/goal';
import type { ProviderError } from '../../shared/session';
import { changed, withLoop, type Change, type GoalRecord, type Wait } from './record';
import { settle } from './status';

const FIRST_BACKOFF_MS = 5_000;
const LONGEST_BACKOFF_MS = 15 * 60_000;
/** Measured in waits, not by the clock, so that a night's sleep does not use it up. */
const PATIENCE_MS = 12 * 3_600_000;

export function park(goal: GoalRecord, until: number, why: string, now: number): Change {
  return changed(withLoop(goal, { wait: { since: now, until, why } }), { type: 'waited', until, why });
}

export function isWaiting(wait: Pick<Wait, 'since' | 'until'>, now: number): boolean {
  return now >= wait.since && now < wait.until;
}

/** Waits out an outage or a limit: until the provider's own reset time, or else with back-off. */
export function waitOut(goal: GoalRecord, error: ProviderError, giveUpAs: Reason, now: number): Change {
  const { attempts, waitedMs } = goal.loop.trouble ?? { attempts: 0, waitedMs: 0 };
  const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** attempts, LONGEST_BACKOFF_MS);
  const until = error.retryAt !== null && error.retryAt > now ? error.retryAt : now + backoffMs;
  const trouble = { attempts: attempts + 1, waitedMs: waitedMs + Math.max(until - now, backoffMs) };
  if (trouble.waitedMs > PATIENCE_MS) {
    const outlook =
      until === error.retryAt
        ? `The provider's limit lasts until ${formatClockTime(until, now)}`
        : 'Still failing after 12 hours';
    return settle(goal, giveUpAs, `${outlook}: ${error.message}`, now);
  }
  return park(withLoop(goal, { trouble }), until, `The provider is not answering: ${error.message}`, now);
}
