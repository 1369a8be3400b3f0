import type { GoalEdit } from '../../shared/commands/goals';
import { Refusal } from '../../shared/errors';
import { mergeLimits, titleOf } from './create';
import { spentBudget, unpricedNote, type DailyBudget } from './ledger';
import { changed, NO_STREAKS, withLoop, type Change, type GoalRecord } from './record';
import { oweAbort, settle } from './status';

/** What a person can do to a goal. Each raises the revision, which voids whatever the loop had under way. */

export function requireRevision(goal: GoalRecord, revision: number): void {
  if (goal.revision === revision) return;
  throw new Refusal(
    'stale',
    `The goal has changed since revision ${revision}; it is now at ${goal.revision}. Look at it again, then retry.`,
  );
}

function revised(goal: GoalRecord): GoalRecord {
  if (goal.status === 'complete')
    throw new Refusal('conflict', 'This goal is complete and read-only. Start a new one.');
  return { ...goal, revision: goal.revision + 1 };
}

export function pause(goal: GoalRecord, reason: 'user' | 'restart', now: number): Change {
  if (goal.status === 'paused') return changed(goal);
  if (goal.status !== 'active')
    throw new Refusal('conflict', `Only an active goal can be paused; this one is ${goal.status}.`);
  return settle(oweAbort(goal, now), reason, goal.note, now);
}

/** Active again with a whole new allowance, but with no prompt due. */
export function reactivate(goal: GoalRecord): Change {
  const { admitted, abortOwedSince, send } = goal.loop;
  const loop = {
    // A goal keeps its place only while its turn is still being aborted.
    admitted: admitted && abortOwedSince !== null,
    streaks: NO_STREAKS,
    trouble: null,
    tidy: false,
    send: send && { ...send, attempts: 0 },
  };
  return changed(
    {
      ...withLoop(revised(goal), loop),
      status: 'active',
      reason: null,
      activity: { kind: 'queued' },
      roundsAtResume: goal.rounds,
      settledAt: null,
      unread: false,
      notice: null,
    },
    { type: 'resumed' },
  );
}

export function resume(goal: GoalRecord, daily: DailyBudget, now: number): Change {
  if (goal.status === 'active') return changed(goal);
  const active = reactivate(goal);
  const spent = spentBudget(goal, daily, now);
  if (spent) throw new Refusal('conflict', `${spent.note} Change that budget to resume.`);
  const due = { cause: goal.rounds === 0 ? 'first' : 'resume', approved: true } as const;
  return { ...active, goal: withLoop(active.goal, { due, takeOver: goal.reason === 'other-supervisor' }) };
}

export function edit(goal: GoalRecord, given: GoalEdit): Change {
  const {
    objective = goal.objective,
    checks = goal.checks,
    protect = goal.protect,
    auditor = goal.auditor,
  } = given;
  const { autoContinue = goal.autoContinue, after = goal.after, shareFolder = goal.shareFolder } = given;
  const terms = {
    objective,
    checks,
    protect,
    auditor,
    autoContinue,
    after,
    shareFolder,
    limits: mergeLimits(goal.limits, given.limits),
  };
  const next = { ...revised(goal), ...terms, title: titleOf(objective) };
  const fields = (Object.keys(terms) as (keyof typeof terms)[]).filter(
    (field) => JSON.stringify(terms[field]) !== JSON.stringify(goal[field]),
  );
  if (fields.length === 0) return changed(goal);
  if (goal.unpriced && given.limits?.cost) throw new Refusal('invalid', unpricedNote(goal.model));

  next.proposedChecks = goal.proposedChecks.filter(
    (proposed) => !checks.some(({ command }) => command === proposed),
  );
  if (!fields.includes('objective')) {
    const distilled = fields.includes('auditor') ? null : goal.loop.distilled;
    return changed(withLoop(next, { distilled }), { type: 'edited', fields });
  }
  return changed(forgetVerdicts(next), { type: 'edited', fields, objective });
}

/** What the judges held of the old objective says nothing of the new one. A provider's wait still holds. */
function forgetVerdicts(goal: GoalRecord): GoalRecord {
  const { due, wait, streaks } = goal.loop;
  return withLoop(goal, {
    edited: goal.rounds > 0 || goal.loop.send !== null,
    fileStale: true,
    distilled: null,
    refuted: null,
    claim: null,
    streaks: { ...NO_STREAKS, errors: streaks.errors },
    wait: due?.cause === 'waited' ? null : wait,
  });
}

export function clear(goal: GoalRecord, now: number): Change {
  const stopped = goal.status === 'active' ? pause(goal, 'user', now).goal : goal;
  return changed({
    ...withLoop(stopped, { cleared: true, tidy: false }),
    revision: goal.revision + 1,
    notice: null,
  });
}

export function approve(goal: GoalRecord): Change {
  if (goal.activity?.need !== 'approval')
    throw new Refusal('conflict', 'This goal is not waiting for an approval.');
  const { due } = goal.loop;
  const approved = withLoop(revised(goal), { due: due && { ...due, approved: true }, watched: true });
  return changed({ ...approved, activity: { kind: 'working' }, unread: false });
}

export function accept(goal: GoalRecord, findings: { id: string; path: string }[]): Change {
  const accepted = [...new Set([...goal.loop.accepted, ...findings.map(({ id }) => id)])];
  const review = goal.review && {
    ...goal.review,
    guard: {
      ...goal.review.guard,
      findings: goal.review.guard.findings.map((finding) => ({
        ...finding,
        accepted: accepted.includes(finding.id),
      })),
    },
  };
  // The veto may have been all that stood in the way, so the last turn is judged again before a round is spent.
  const judgeAgain = goal.loop.due?.cause === 'continue' && !goal.loop.send;
  const loop = {
    accepted,
    streaks: { ...goal.loop.streaks, stalled: 0 },
    ...(judgeAgain && { due: null, handledTurn: null }),
  };
  return changed(
    { ...withLoop(revised(goal), loop), review },
    { type: 'accepted', paths: findings.map(({ path }) => path) },
  );
}

export function move(goal: GoalRecord, position: number): Change {
  if (goal.activity?.kind !== 'queued') throw new Refusal('conflict', 'Only a queued goal can be moved.');
  return changed({ ...revised(goal), position });
}
