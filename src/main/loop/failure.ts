import { messageOf, Refusal } from '../../shared/errors';
import { changed } from '../goals/record';
import { settle, withActivity } from '../goals/status';
import { OpenCodeError } from '../opencode/api';
import { RESYNC_MS } from './look';
import type { Pass } from './pass';
import { windUp } from './tidy';

const FIRST_RETRY_MS = 250;
/** With the back-off, about a minute. */
const MAX_UNEXPECTED_FAILURES = 10;
/** A goal that is not active stops waiting for its server after this long. */
const WIND_UP_PATIENCE_MS = 24 * 3_600_000;

/** The one place where a failed look is tried again. Resolves to the delay before that. */
export async function afterFailedLook(pass: Pass, error: unknown): Promise<number> {
  const { memory, parts } = pass;
  const { goal } = pass;
  const failures = ++memory.failures;
  const delayMs = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), RESYNC_MS);
  const now = parts.clock.now();
  const why = messageOf(error);
  if (failures <= MAX_UNEXPECTED_FAILURES) parts.log.warn(`Goal ${goal.id}: ${why}`);

  const refusal = error instanceof Refusal ? error.code : null;
  // A server that answers, and keeps refusing, is no outage: waiting would hide it for ever.
  const unreachable =
    error instanceof OpenCodeError
      ? !['refused', 'not-found'].includes(error.kind)
      : refusal === 'unavailable';
  if (refusal === 'storage') {
    parts.folder.report(why);
  } else if (goal.status !== 'active') {
    if (refusal === 'not-found' || now - goal.updatedAt > WIND_UP_PATIENCE_MS) await windUp(pass, null);
  } else if (unreachable) {
    memory.unexpected = 0;
    // One failed request is not yet an outage.
    if (failures > 1) pass.commit(changed(withActivity(pass.metered, { kind: 'offline', why })), true);
  } else if (++memory.unexpected >= MAX_UNEXPECTED_FAILURES) {
    pass.commit(settle(goal, 'provider-error', `Goalkeeper could not go on: ${why}`, now));
  }
  return delayMs;
}
