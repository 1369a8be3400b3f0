import { Refusal } from '../../../shared/errors';
import { clip, oneLine } from '../../../shared/format';
import { landOptionsSchema, type LandingFailure } from '../../../shared/landing';
import type { PullRequest } from '../../../shared/pull-request';
import { listPaths } from '../../../shared/undo';
import type { Moment } from '../commands';
import { isUndoneSince } from '../files/checkpoints';
import { canLand, failedLandingOf, landedOf } from '../files/landing';
import { askedOf, beginOperation } from '../files/operation';
import { changed, update, type Change, type GoalRecord } from '../record/record';
import { announce } from '../record/transitions';
import { fixFor, fixForLanding, newRequests, toFix } from './fixes';
import type { Facts, Fix } from './record';

/** What becomes of a complete goal whose work is, or is to be, a pull request. No I/O. */

export const MAX_FIXES = 3;
const CAUSE_CHARS = 300;
const MINUTE_MS = 60_000;
const POLL_MS = { least: 3_000, most: 10 * MINUTE_MS, afterFailure: 30_000 };
const OUTAGE = { ms: 60 * MINUTE_MS, polls: 6 };
/** After this long with no job, or none that ends, the person hears of the pull request as it is. */
const PATIENCE_MS = { none: 3 * MINUTE_MS, pending: 120 * MINUTE_MS };

/** Whether the loop has a pull request to read or to open, once the goal is at rest. */
export function isWatched(goal: GoalRecord): boolean {
  const { state, pullRequest, brief } = goal;
  return state.status === 'complete' && (pullRequest?.state === 'open' || (brief.pr && !landedOf(goal)));
}

/** Each landing gets its own news, even one that pushed nothing new. */
const newsKey = (goal: GoalRecord, kind: 'green' | 'open'): string =>
  `${kind}:${goal.landings.length}:${goal.landings.at(-1)?.commit}`;

/** Goalkeeper has yet to push the work, or to tell the person how CI took it. */
export function isDelivering(goal: GoalRecord): boolean {
  const { problem, handled } = goal.following;
  if (!goal.brief.pr || !isWatched(goal) || problem !== null) return false;
  const isTold = handled.includes(newsKey(goal, 'green')) || handled.includes(newsKey(goal, 'open'));
  return !isTold || !landedOf(goal) || askedOf(goal)?.kind === 'resolving';
}

/** The longer ago the last push was, or the more polls have failed, the longer it waits. */
export function pollIntervalMs(
  { following: { failing, changedAt }, state }: GoalRecord,
  now: number,
): number {
  // A clock that was set back must not keep the polls fast.
  const quietMs = Math.abs(now - Math.max(changedAt, 'at' in state ? state.at : 0));
  const wanted = failing ? POLL_MS.afterFailure * 2 ** (failing.count - 1) : quietMs / 3;
  return Math.min(POLL_MS.most, Math.max(POLL_MS.least, wanted));
}

/** A failure counts too, so that the first poll after a night's sleep is no hour's outage. */
export function afterFailedPoll(goal: GoalRecord, why: string, now: number): GoalRecord {
  const { since = now, count = 0 } = goal.following.failing ?? {};
  const failed = update(goal, { following: { failing: { since, count: count + 1 } } });
  if (now - since < OUTAGE.ms || count + 1 < OUTAGE.polls) return failed;
  // Without the consent nobody waits for it, but what was last read may be untrue by now.
  if (!goal.brief.pr)
    return { ...failed, pullRequest: goal.pullRequest && { ...goal.pullRequest, ci: 'none' } };
  const problem = `For over an hour, Goalkeeper has not reached the pull request's server. It keeps trying. ${why}`;
  return tellOnce(update(failed, { following: { problem } }), `outage:${since}`);
}

export interface Poll extends Moment {
  /** Null while there is no open pull request. */
  facts: Facts | null;
  logs: string[];
  /** The goals that are not archived. */
  all: GoalRecord[];
}

export function follow(stored: GoalRecord, poll: Poll): Change {
  const { now, all } = poll;
  const facts = poll.facts && currentFacts(stored, poll.facts, now);
  const goal = facts ? withFacts(stored, facts, now) : stored;
  if (facts && facts.state !== 'open') return changed(afterEnd(goal, all));

  const last = goal.brief.pr ? failedLandingOf(goal) : null;
  const failed = last?.mayPass ? null : last;
  const reached = last?.mayPass
    ? afterFailedPoll(goal, withCause(last.failure), now)
    : update(goal, { following: { failing: null } });
  if (failed?.pr && failed.failure.kind !== 'other') {
    const isMerge = failed.failure.kind !== 'hook';
    return sendBack(reached, fixForLanding(failed.failure), isMerge, poll);
  }
  if (failed) return ask(reached, withCause(failed.failure));
  if (goal.brief.pr && !landedOf(goal)) return whileUnpushed(reached, all);
  if (!facts) return changed(reached);

  const fix = goal.brief.pr ? fixFor(goal, facts, poll.logs) : null;
  if (fix) return sendBack(reached, fix, facts.conflicts, poll);
  const problem = goal.brief.pr ? whatStands(facts) : null;
  return problem ? ask(reached, problem) : changed(withNews(withProblem(reached, null), facts, now));
}

const withCause = ({ why, output }: LandingFailure): string =>
  `${why} ${clip(oneLine(output), CAUSE_CHARS)}`.trim();

export function currentFacts({ following, landings }: GoalRecord, facts: Facts, now: number): Facts {
  // For a moment after a push, GitHub still describes the commit before, which no poll may have seen.
  const isEarlier =
    facts.head !== landings.at(-1)?.commit && landings.some(({ commit }) => commit === facts.head);
  if (isEarlier || facts.head === following.replacedHead) return { ...facts, jobs: [], conflicts: false };
  // A job that never ends must not hide one that has failed.
  const isOverdue = facts.head === following.head && now - following.changedAt >= PATIENCE_MS.pending;
  return isOverdue && ciOf(facts) === 'failing'
    ? { ...facts, jobs: facts.jobs.filter(({ outcome }) => outcome !== 'pending') }
    : facts;
}

function ciOf({ jobs }: Facts): PullRequest['ci'] {
  if (jobs.some(({ outcome }) => outcome === 'failed' || outcome === 'stopped')) return 'failing';
  if (jobs.some(({ outcome }) => outcome === 'pending')) return 'pending';
  return jobs.length > 0 ? 'passing' : 'none';
}

function withFacts(goal: GoalRecord, facts: Facts, now: number): GoalRecord {
  const { state, base, conflicts, head, remarks } = facts;
  const changesAsked = facts.isHeldByReview || newRequests(goal, facts).length > 0;
  const pullRequest = goal.pullRequest && {
    ...goal.pullRequest,
    state,
    base,
    conflicts,
    changesAsked,
    ci: ciOf(facts),
  };
  const changedAt = head === goal.following.head ? goal.following.changedAt : now;
  const replacedHead = head === goal.following.replacedHead ? head : null;
  return update({ ...goal, pullRequest }, { following: { head, replacedHead, remarks, changedAt } });
}

/** The consent ends with the pull request. What a merged one leaves behind goes, unless it holds other work. */
export function afterEnd(goal: GoalRecord, all: GoalRecord[]): GoalRecord {
  const { state, url } = goal.pullRequest ?? {};
  const ended = update(goal, { brief: { pr: false }, following: { problem: null, failing: null } });
  const told = tellOnce(ended, `${state}:${url}`);
  if (state !== 'merged' || !goal.brief.pr || !goal.worktree || !landedOf(goal)) return told;
  return beginOperation(
    told,
    { kind: 'removing', step: goal.files.holder === 'nobody' ? 'checked' : 'asked' },
    all,
  );
}

function whileUnpushed(goal: GoalRecord, all: GoalRecord[]): Change {
  const { state } = goal;
  if (state.status === 'complete' && isUndoneSince(goal, state.checkpointCount))
    return ask(
      goal,
      'You undid some of the work, so what is left was not judged. Land it yourself, or reopen the goal.',
    );
  if (canLand(goal)) return changed(push(goal.following.failing ? goal : withProblem(goal, null), all));
  return ask(goal, 'The goal has no change to push. Reopen it, or delete it.');
}

function push(goal: GoalRecord, all: GoalRecord[]): GoalRecord {
  const options = landOptionsSchema.parse({ pr: true, draft: true, base: failedLandingOf(goal)?.pr?.base });
  return beginOperation(goal, { kind: 'landing', options, isAlone: true, step: { name: 'commit' } }, all);
}

function sendBack(goal: GoalRecord, fix: Fix, needsMerge: boolean, poll: Poll): Change {
  const left = `Still to do: ${fix.summary}.`;
  if (goal.following.fixes >= MAX_FIXES)
    return ask(goal, `The agent has had ${MAX_FIXES} tries at this pull request. ${left}`);
  if (needsMerge && !goal.worktree)
    return ask(goal, `${left} That needs a merge in your own folder. Pull, then reopen the goal.`);
  try {
    // Whatever would refuse to go on does so before the worktree changes.
    const fixing = toFix(goal, fix, [], poll);
    if (!goal.worktree) return fixing;
    return changed(beginOperation(goal, { kind: 'resolving', step: 'commit', fix }, poll.all));
  } catch (error) {
    if (error instanceof Refusal) return ask(goal, `${left} ${error.message}`);
    throw error;
  }
}

/** What keeps it from being green, once there is nothing new to give to the agent. */
function whatStands({ jobs, conflicts, base }: Facts): string | null {
  if (conflicts) return `The pull request still conflicts with ${base}. Reopen the goal with a hint.`;
  if (jobs.some(({ outcome }) => outcome === 'pending')) return null;
  const names = (isWanted: (job: Facts['jobs'][number]) => boolean): string =>
    listPaths(jobs.filter(isWanted).map(({ name }) => name));
  const own = names(({ outcome, failsOnBase }) => outcome === 'failed' && !failsOnBase);
  if (own)
    return `CI still fails in ${own}, and the agent changed nothing. Run it again, or reopen the goal with a hint.`;
  const shared = names(({ outcome }) => outcome === 'failed');
  if (shared) return `CI fails in ${shared}, as it does on ${base}. That is not the agent's to fix.`;
  const stopped = names(({ outcome }) => outcome === 'stopped');
  return stopped ? `CI did not finish ${stopped}. Approve it or run it again on GitHub.` : null;
}

function withNews(goal: GoalRecord, facts: Facts, now: number): GoalRecord {
  const ci = ciOf(facts);
  if (facts.conflicts || newRequests(goal, facts).length > 0) return goal;
  if (ci === 'passing') return tellOnce(goal, newsKey(goal, 'green'));
  const isOverdue = goal.brief.pr && ci !== 'failing' && now - goal.following.changedAt >= PATIENCE_MS[ci];
  return isOverdue ? tellOnce(goal, newsKey(goal, 'open')) : goal;
}

const withProblem = (goal: GoalRecord, problem: string | null): GoalRecord =>
  update(goal, { following: { problem } });

function ask(goal: GoalRecord, problem: string): Change {
  if (goal.following.problem === problem) return changed(goal);
  return changed(announce(withProblem(goal, problem), `asks:${goal.revision}:${problem}`));
}

function tellOnce(goal: GoalRecord, key: string): GoalRecord {
  const { handled } = goal.following;
  return handled.includes(key)
    ? goal
    : announce(update(goal, { following: { handled: [...handled, key] } }), key);
}

/** The person gives their consent, with a new allowance of fixes, or takes it back. */
export function withConsent(goal: GoalRecord, isGiven: boolean, now: number): GoalRecord {
  return update(goal, {
    brief: { pr: isGiven },
    following: { fixes: 0, problem: null, failing: null, changedAt: now },
  });
}
