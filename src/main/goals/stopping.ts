import {
  act,
  hasNewTurn,
  isBusy,
  isOrdered,
  isRootBusy,
  newMessages,
  personsPrompts,
  type Decision,
  type Observation,
} from './observation';
import { andThen, changed, withLoop, type Change, type GoalRecord } from './record';
import { oweAbort, settle } from './status';
import { closeTurn } from './turn';

/** How long a prompt that was sent just before a stop is watched for. */
const LATE_PROMPT_MS = 5_000;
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
  return andThen(closeTurn(goal, seen), (closed) =>
    settle(isBusy(session) ? oweAbort(closed, now) : closed, 'stopped', goal.note, now),
  );
}

/** Aborts until nothing of the goal's runs in its session, or can start there by itself. */
export function whileAbortOwed(goal: GoalRecord, since: number, seen: Observation): Decision {
  const paid = changed(withLoop(goal, { abortOwedSince: null }));
  if (personSpokeSince(goal, since, seen)) return act('again', paid);

  const { turn, prompt } = seen.session;
  const mayYetArrive = goal.loop.send !== null && seen.sinceSendMs < LATE_PROMPT_MS;
  const mayYetResume = turn.state === 'open' && seen.stillForMs < seen.cutTurnGraceMs;
  if (hasWorkUnderWay(seen) || mayYetArrive || mayYetResume) return act('abort', changed(goal));
  // A parked prompt would run with the person's next message. Some servers keep it even so, hence only once.
  return act(prompt === 'unanswered' ? 'abort' : 'again', paid);
}

/** The end of a background sub-agent or shell wakes the agent. */
function hasWorkUnderWay({ session }: Observation): boolean {
  return isBusy(session) || session.requests.length > 0 || session.shells.length > 0;
}

/** A turn that the person began after the stop, or while Goalkeeper was closed, is theirs. */
function personSpokeSince(goal: GoalRecord, since: number, seen: Observation): boolean {
  return personsPrompts(newMessages(goal, seen)).some(
    ({ at }) => goal.reason === 'restart' || (at > since && at <= seen.now + CLOCK_SKEW_MS),
  );
}
