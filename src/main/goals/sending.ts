import type { PromptCause } from '../../shared/timeline';
import { act, rest, type Decision, type Observation } from './observation';
import { changed, withLoop, type GoalRecord, type Send } from './record';
import { oweAbort, settle, withActivity } from './status';
import { isWaiting } from './trouble';

const MAX_ATTEMPTS = 8;
const FIRST_RETRY_MS = 1_000;
/** A shorter gap between rounds still reads as working, so that the list does not flicker. */
const VISIBLE_WAIT_MS = 5_000;

/** The gates between a due prompt and its sending. */
export function promptWhenReady(goal: GoalRecord, seen: Observation): Decision {
  const { now, settings } = seen;
  const { due, wait, send, lastPromptAt } = goal.loop;
  if (!due) throw new Error('No prompt is due.');
  const { maxRounds } = goal.limits;

  if (due.cause !== 'recover' && !send?.seen && goal.rounds - goal.roundsAtResume >= maxRounds)
    return act('again', settle(goal, 'round-limit', goal.note || `Used all ${maxRounds} rounds.`, now));
  if (wait && isWaiting(wait, now))
    return rest(withActivity(goal, { kind: 'waiting', until: wait.until, why: wait.why }), wait.until);
  if (!goal.autoContinue && !due.approved) {
    const why = `Round ${goal.rounds + 1} is ready, and waits for your approval.`;
    return rest(withActivity(goal, { kind: 'needs-you', need: 'approval', why }, `approval:${goal.rounds}`));
  }
  if (send) return sendAgain(goal, { ...send, cause: send.seen ? send.cause : due.cause }, seen);

  const until = lastPromptAt + settings.minRoundIntervalMs;
  if (due.cause !== 'resume' && isWaiting({ since: lastPromptAt, until }, now)) {
    const why = 'It keeps the set interval between rounds.';
    const activity =
      until - now > VISIBLE_WAIT_MS
        ? ({ kind: 'waiting', until, why } as const)
        : ({ kind: 'working' } as const);
    return rest(withActivity(goal, activity), until);
  }
  return act('send', changed(goal));
}

/** The stored ids are kept until they show in the session, so that a late arrival and a resend are one message. */
export function sendAgain(goal: GoalRecord, send: Send, seen: Observation): Decision {
  const pauseMs = Math.max(
    FIRST_RETRY_MS * 2 ** Math.max(0, send.attempts - 1),
    send.seen ? seen.cutTurnGraceMs : 0,
  );

  if (seen.sinceSendMs < pauseMs)
    return rest(withActivity(goal, { kind: 'working' }), seen.now + pauseMs - seen.sinceSendMs);
  if (send.attempts < MAX_ATTEMPTS) return act('send', changed(withLoop(goal, { send })));
  const note = `OpenCode did not run the prompt in ${MAX_ATTEMPTS} tries. Check the session's model and agent; the log has its answers.`;
  return act('again', settle(oweAbort(goal, seen.now), 'provider-error', note, seen.now));
}

/** The goal as it is stored before the prompt leaves. */
export function withSend(
  goal: GoalRecord,
  newIds: Pick<Send, 'messageId' | 'partId'>,
  seen: Observation,
): GoalRecord {
  const { due, send: stored, evidenceAfter, edited } = goal.loop;
  const cause: PromptCause = stored?.cause ?? due?.cause ?? 'recover';
  const base = stored ?? { ...newIds, cause, seen: false, attempts: 0, edited };
  const send = { ...base, attempts: base.attempts + 1 };
  const working = withActivity(goal, { kind: 'working' });
  // A prompt that is in the session already has been counted, and stands in for whatever was due.
  if (seen.session.prompt === 'unanswered') {
    const { turn } = seen.session;
    const handledTurn = turn.state === 'open' ? goal.loop.handledTurn : turn.id;
    return withLoop(working, { send, due: null, wait: null, handledTurn });
  }
  const turnId = seen.session.turn.id;
  return withLoop(working, {
    send,
    due: send.seen ? null : due,
    wait: null,
    handledTurn: turnId,
    evidenceAfter: cause === 'recover' ? evidenceAfter : turnId,
    lastPromptAt: seen.now,
    // An earlier try at a stored prompt may yet arrive, with the objective as it was then.
    edited: edited && stored !== null,
    watched: false,
    quit: false,
    claim: cause === 'recover' ? goal.loop.claim : null,
  });
}
