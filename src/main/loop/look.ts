import { absorb } from '../goals/absorb';
import { conclude } from '../goals/conclude';
import { decide } from '../goals/decide';
import { isBusy, type Action, type Observation } from '../goals/observation';
import { ownershipOf } from '../goals/ownership';
import { promptFor } from '../goals/prompt';
import { isQueued } from '../goals/queue';
import { andThen, changed, driverOf, refOf, type Change, type GoalRecord } from '../goals/record';
import { withSend } from '../goals/sending';
import { settle } from '../goals/status';
import { waitOut } from '../goals/trouble';
import type { Link } from '../opencode/link';
import { admit, begin } from './begin';
import type { Memory } from './memory';
import { observe, type Gone } from './observe';
import type { Pass } from './pass';
import { auditorOf, review, type Reviewed } from './review';
import { tidySession, windUp } from './tidy';

/** Events can be lost, so a goal that the loop cares about is looked at this often in any case. */
export const RESYNC_MS = 15_000;
/** A goal that is parked until a stored time expects no event, and may lie there all night. */
const PARKED_RESYNC_MS = 60_000;
const ROUTINE_LOOK_MS = 1_000;
/** Routine looks take a server one part in so many of its time. */
const READS_PER_ROUTINE_LOOK = 20;
/** How soon to see what came of a claim or an abort, should no event say so first. */
const FOLLOW_UP_MS = 250;
const MAX_DECISIONS = 10;

/** How soon a look follows where it is only for the figures, or to see that a prompt arrived. A slow server gets fewer. */
export function routineDelayMs(memory: Memory | undefined): number {
  return Math.min(RESYNC_MS, Math.max(ROUTINE_LOOK_MS, READS_PER_ROUTINE_LOOK * (memory?.readMs ?? 0)));
}

/** One look at one goal: read, decide, store, act. Resolves to the delay before the next, or null for none. */
export async function look(pass: Pass): Promise<number | null> {
  if (isQueued(pass.goal) && !admit(pass)) return RESYNC_MS;
  const link = await pass.parts.connections.open(pass.goal.connectionId);
  const needsSnapshot = pass.goal.status === 'active' && !pass.goal.loop.baseline && pass.timeLeftMs > 0;
  if (needsSnapshot && (await link.folderExists(pass.goal.directory))) await begin(pass, link);

  let seen = await observe(pass, link);
  if ('gone' in seen) return abandon(pass, link, seen);
  let action = await step(pass, link, seen, null);

  if (action.type === 'claim') {
    await link.opencode.writeOwnership(refOf(pass.goal), ownershipOf(pass.goal, seen.installation));
    seen = await observe(pass, link, seen);
    if ('gone' in seen) return abandon(pass, link, seen);
    action = await step(pass, link, seen, null);
  }
  if (action.type === 'review') {
    const reviewed = await review(pass, link, seen.messages);
    const judged = seen.session.turn.id;
    // The tail is read again: a verdict holds only if nobody has spoken since.
    seen = await observe(pass, link, seen);
    if ('gone' in seen) return abandon(pass, link, seen);
    seen = withJudges(seen, reviewed);
    const stands =
      seen.session.turn.id === judged && !isBusy(seen.session) && seen.session.requests.length === 0;
    action = await step(pass, link, seen, stands ? reviewed : null);
  }
  return finish(pass, link, seen, action);
}

/** Stores what follows from an observation. No await comes between the observation and the prompt. */
async function step(pass: Pass, link: Link, seen: Observation, reviewed: Reviewed | null): Promise<Action> {
  let change = absorb(pass.metered, seen);
  if (reviewed) change = andThen(change, (goal) => afterReview(goal, reviewed, seen));
  const decided = decideUntilAction(change, seen);
  const { action } = decided;
  if (action.type === 'send') return send(pass, link, decided, seen);
  try {
    pass.commit(decided, true);
  } finally {
    // A spent budget ends the turn even where the disk is too full to record it.
    if (action.type === 'abort') await link.opencode.abort(refOf(decided.goal));
  }
  return action;
}

function decideUntilAction(start: Change, seen: Observation): Change & { action: Action } {
  let change = start;
  for (let i = 0; i < MAX_DECISIONS; i++) {
    // A goal that has just come back to life must pass the queue, which the next look sees to.
    if (isQueued(change.goal)) return { ...change, action: { type: 'again' } };
    const { action, ...decision } = decide(change.goal, seen);
    change = andThen(change, () => decision);
    if (action.type !== 'again') return { ...change, action };
  }
  throw new Error('The rules came to no decision.');
}

async function send(pass: Pass, { opencode }: Link, decided: Change, seen: Observation): Promise<Action> {
  const goal = pass.commit({ ...decided, goal: withSend(decided.goal, opencode.newPromptIds(), seen) }, true);
  const stored = goal.loop.send;
  if (!stored) throw new Error('The prompt was not stored.');
  const text = promptFor(goal, stored, auditorOf(goal, pass.parts) === 'off');
  const ids = { messageId: stored.messageId, partId: stored.partId };
  await opencode
    .send(refOf(goal), { ids, text, driver: driverOf(goal), author: 'goalkeeper' })
    .finally(() => (pass.memory.sentAt = pass.parts.clock.awakeMs()));
  return { type: 'send' };
}

function afterReview(goal: GoalRecord, reviewed: Reviewed, seen: Observation): Change {
  if ('findings' in reviewed) return conclude(goal, reviewed.findings, seen);
  if (reviewed.error.kind === 'transient')
    return waitOut(goal, reviewed.error, 'audit-unavailable', seen.now);
  return settle(goal, 'audit-unavailable', reviewed.error.message, seen.now);
}

/** The judges' own answers give their usage, which a listing of the session may not show yet. */
function withJudges(seen: Observation, { used }: Reviewed): Observation {
  const others = seen.session.members.filter((member) => !used.some(({ id }) => id === member.id));
  return { ...seen, session: { ...seen.session, members: [...others, ...used] } };
}

async function finish(pass: Pass, link: Link, seen: Observation, action: Action): Promise<number | null> {
  if (action.type === 'again' || action.type === 'review') return 0;
  if (action.type === 'abort' || action.type === 'claim') return FOLLOW_UP_MS;
  if (!(await tidySession(pass, link, seen))) return FOLLOW_UP_MS;
  if (action.type === 'send') return routineDelayMs(pass.memory);
  const { goal } = pass;
  if (goal.status === 'active') {
    const resyncMs = goal.loop.wait && !isBusy(seen.session) ? PARKED_RESYNC_MS : RESYNC_MS;
    return Math.max(0, Math.min(resyncMs, (action.until ?? Infinity) - pass.parts.clock.now()));
  }
  await windUp(pass, link);
  return goal.reason === 'needs-input' ? RESYNC_MS : null;
}

async function abandon(pass: Pass, link: Link, { gone }: Gone): Promise<null> {
  const { goal } = pass;
  const isAlive = goal.status === 'active' || (goal.reason === 'needs-input' && !goal.loop.cleared);
  pass.commit(isAlive ? settle(goal, 'session-gone', gone, pass.parts.clock.now()) : changed(goal));
  await windUp(pass, link);
  return null;
}
