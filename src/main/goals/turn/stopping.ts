import { reactivate } from '../commands';
import { spentBudget } from '../record/ledger';
import {
  act,
  hasNewTurn,
  hasTurnRunning,
  isBusy,
  isOrdered,
  isRootBusy,
  newMessages,
  personsPrompts,
  rest,
  type Decision,
  type Observation,
} from './observation';
import { otherSupervisor } from './ownership';
import { update, type Change, type GoalRecord } from '../record/record';
import { whileRunning } from './running';
import { LATE_PROMPT_MS } from './sending';
import type { Inactive } from '../record/state';
import { dueOf, enter, reasonOf, stop, waitsForMessage, withAftermath } from '../record/transitions';
import { closeTurn } from './turn-end';

/** A prompt dated further ahead than this comes from a server whose clock is fast, and may be old. */
const CLOCK_SKEW_MS = 1_000;

/** Pauses a goal whose turn the person stopped in OpenCode, and ends sub-agents that outlive it. Null if they did not. */
export function afterStop(goal: GoalRecord, seen: Observation): Change | null {
  const { session, now } = seen;
  if (
    session.turn.state !== 'stopped' ||
    !hasNewTurn(goal, session) ||
    isOrdered(goal) ||
    isRootBusy(session)
  )
    return null;
  return stop(closeTurn(goal, seen), { reason: 'stopped', abort: isBusy(session) }, now);
}

/** A prompt would make the person's undo final, so only they may order one. The files that it changed are theirs. */
export function afterUndo(goal: GoalRecord, seen: Observation): Change | null {
  const { session } = seen;
  const isParked = session.prompt === 'unanswered';
  const waitsAsOrdered = isParked && ['first', 'resume'].includes(goal.cursor.send?.cause ?? '');
  if (!session.undone || isOrdered(goal) || waitsAsOrdered || hasTurnRunning(session)) return null;
  const voided = update(closeTurn(goal, seen), {
    proving: { steps: null },
    files: { holder: 'person', turnId: session.turn.id },
  });
  return stop(voided, { reason: 'stopped', cause: 'undone', abort: isParked }, seen.now);
}

/** Aborts until nothing of the goal's runs in its session, or can start there by itself. */
export function whileAborting(goal: GoalRecord, since: number, seen: Observation): Decision {
  if (personSpokeSince(goal, since, seen)) return act('again', afterAbort(goal));

  const { session } = seen;
  const mayYetArrive = goal.cursor.send !== null && seen.sinceSendMs < LATE_PROMPT_MS;
  const mayYetResume = session.turn.state === 'open' && seen.stillForMs < seen.cutTurnGraceMs;
  // The end of a background sub-agent or shell wakes the agent.
  if (hasTurnRunning(session) || session.shells.length > 0 || mayYetArrive || mayYetResume)
    return act('abort', goal);
  // A parked prompt would run with the person's next message. Some servers keep it even so, hence only once.
  if (session.prompt === 'unanswered') return act('abort', afterAbort(goal));
  return act('again', afterAbort(goal.state.status === 'active' ? closeTurn(goal, seen) : goal));
}

function afterAbort(goal: GoalRecord): GoalRecord {
  if (goal.state.status !== 'active') return withAftermath(goal, { kind: 'cleaning' });
  const due = dueOf(goal);
  // Only a turn that the loop cut is sure to have had a place.
  const isLoops = due && due.cause !== 'first' && due.cause !== 'resume';
  return enter(goal, isLoops ? { kind: 'prompting', hold: null, due } : { kind: 'queued', why: null, due });
}

/** A turn that the person began after the stop, or while Goalkeeper was closed, is theirs. */
function personSpokeSince(goal: GoalRecord, since: number, seen: Observation): boolean {
  const isTheirs = personsPrompts(newMessages(goal, seen)).some(
    ({ at }) => reasonOf(goal) === 'restart' || (at > since && at <= seen.now + CLOCK_SKEW_MS),
  );
  return isTheirs && !seen.cannotSave && !spentBudget(goal, seen.daily, seen.now);
}

/** The person can go on talking to the agent. Their turn is shown, counted and held to the limits. */
export function whileStopped(goal: GoalRecord, state: Inactive, seen: Observation): Decision {
  const { session, now } = seen;
  const hasBegun = goal.ledger.counted !== null;
  const isWatched = state.status === 'stopped' && hasBegun && !otherSupervisor(goal, seen);
  const spoke = hasNewTurn(goal, session) && personsPrompts(newMessages(goal, seen)).length > 0;
  if (isWatched && waitsForMessage(goal) && spoke) {
    const answering = withAftermath(goal, { kind: 'answering', hold: null });
    return act('again', reactivate(hasTurnRunning(session) ? answering : goal, null));
  }

  if (isWatched && hasTurnRunning(session)) {
    if (state.aftermath.kind !== 'answering')
      return act('again', withAftermath(goal, { kind: 'answering', hold: null }));
    const spent = spentBudget(goal, seen.daily, now);
    if (!spent) return goal.files.holder === 'person' ? act('checkpoint', goal) : whileRunning(goal, seen);
    const note = `${spent.note} The agent's answer to you was cut off. Your message is kept for the next round.`;
    return act('again', stop(goal, { reason: spent.reason, note, abort: true }, now));
  }
  if (state.aftermath.kind === 'answering') return act('again', withAftermath(goal, { kind: 'cleaning' }));
  return state.status === 'stopped' && !hasTurnRunning(session) ? leaveFiles(goal, seen) : rest(goal);
}

/** One last checkpoint of the agent's work, after which changes to the files are the person's. */
export function leaveFiles(goal: GoalRecord, { session }: Observation): Decision {
  const { holder, turnId, history } = goal.files;
  return history && holder !== 'nobody' && (holder !== 'person' || turnId !== session.turn.id)
    ? act('checkpoint', goal)
    : rest(goal);
}
