import { count } from './ledger';
import type { Observation } from './observation';
import { changed, withLoop, type Change, type GoalRecord } from './record';

/** Books what has happened in the session: usage, a change of model, and the fate of the stored prompt. */
export function absorb(goal: GoalRecord, seen: Observation): Change {
  if (goal.status === 'complete' || !goal.loop.admitted) return changed(goal);
  return trackSend(followDriver(count(goal, seen.session.members, seen.now), seen), seen);
}

function followDriver(goal: GoalRecord, { session: { driver }, modelPriced }: Observation): GoalRecord {
  const before = goal.loop.seenDriver;
  if (
    !driver ||
    (driver.agent === before?.agent && driver.model === before.model && driver.variant === before.variant)
  )
    return goal;
  return {
    ...withLoop(goal, { seenDriver: driver }),
    ...driver,
    unpriced: modelPriced === null ? goal.unpriced : !modelPriced,
  };
}

/** A round is counted when its prompt shows in the session, and so never for a send that came to nothing. */
function trackSend(goal: GoalRecord, { session, now }: Observation): Change {
  const { send, due, abortOwedSince } = goal.loop;
  if (!send || session.prompt === null || session.prompt === 'missing') return changed(goal);
  const pending = session.prompt === 'unanswered' ? { ...send, seen: true } : null;
  if (send.seen) return changed(withLoop(goal, { send: pending }));

  // After a pause and a resume, this prompt's turn is about to be aborted and the due one is still owed.
  const fulfilsDue = abortOwedSince === null && due?.cause === send.cause;
  const counted = withLoop(goal, {
    send: pending,
    due: fulfilsDue ? null : due,
    // A prompt that arrives late must not run on in a goal that has stopped.
    abortOwedSince:
      abortOwedSince ?? (goal.status === 'active' || goal.reason === 'other-supervisor' ? null : now),
  });
  const rounds = goal.rounds + (send.cause === 'recover' ? 0 : 1);
  return changed({ ...counted, rounds }, { type: 'prompted', cause: send.cause });
}
