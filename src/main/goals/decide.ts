import { reactivate } from './commands';
import { spentBudget } from './ledger';
import {
  act,
  hasNewTurn,
  isBusy,
  isRootBusy,
  newMessages,
  personsPrompts,
  rest,
  type Decision,
  type Observation,
} from './observation';
import { isOwner, otherSupervisor } from './ownership';
import { whileQuiet } from './quiet';
import { changed, withLoop, type GoalRecord } from './record';
import { afterStop, whileAbortOwed } from './stopping';
import { oweAbort, settle, withActivity } from './status';

export const SILENT_TURN_MS = 30 * 60_000;

/** The next step for a goal whose observation has been absorbed. It does no I/O. */
export function decide(goal: GoalRecord, seen: Observation): Decision {
  if (goal.loop.abortOwedSince !== null) return whileAbortOwed(goal, goal.loop.abortOwedSince, seen);
  if (goal.status !== 'active') return whileStopped(goal, seen);

  const rival = otherSupervisor(goal, seen);
  if (rival) return act('again', settle(goal, 'other-supervisor', rival, seen.now));
  const spent = spentBudget(goal, seen.daily, seen.now);
  if (spent) return act('again', settle(oweAbort(goal, seen.now), spent.reason, spent.note, seen.now));
  if (!isOwner(goal, seen) || seen.session.ownership?.status !== 'active') return act('claim', changed(goal));

  const owned = withLoop(goal, { takeOver: false });
  const stopped = afterStop(owned, seen);
  if (stopped) return act('again', stopped);
  return isBusy(seen.session) || seen.session.requests.length > 0
    ? whileBusy(owned, seen)
    : whileQuiet(owned, seen);
}

function whileStopped(goal: GoalRecord, seen: Observation): Decision {
  const listens = goal.reason === 'needs-input' && !goal.loop.cleared && hasNewTurn(goal, seen.session);
  return listens && personsPrompts(newMessages(goal, seen)).length > 0
    ? act('again', reactivate(goal))
    : rest(goal);
}

function whileBusy(busyGoal: GoalRecord, { session, stillForMs, now }: Observation): Decision {
  const goal = withLoop(busyGoal, { watched: true });
  const { requests, retry, turn } = session;
  const [request] = requests;
  if (request) {
    const why =
      request.kind === 'permission'
        ? `The agent asks for permission: ${request.action}.`
        : 'The agent has a question for you.';
    return rest(
      withActivity(goal, { kind: 'needs-you', need: 'request', why, requests }, `request:${request.id}`),
    );
  }
  if (retry) {
    const why = `OpenCode will try the provider again: ${retry.message}`;
    return rest(withActivity(goal, { kind: 'waiting', until: retry.at, why }));
  }
  if (stillForMs >= SILENT_TURN_MS) {
    const why = 'The turn has shown no activity for 30 minutes. Pause and resume to start it afresh.';
    return rest(withActivity(goal, { kind: 'needs-you', need: 'silent', why }, `silent:${turn.id}`));
  }
  const activity = {
    kind: 'working',
    ...(!isRootBusy(session) && { why: 'Sub-agents are still working in the background.' }),
  } as const;
  const { timeMs } = goal.limits;
  return rest(withActivity(goal, activity), timeMs === null ? null : now + timeMs - goal.workingMs);
}
