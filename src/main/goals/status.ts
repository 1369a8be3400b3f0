import { clip } from '../../shared/format';
import type { Activity, Reason, Status } from '../../shared/goal';
import { changed, withLoop, type Change, type GoalRecord } from './record';

const NOTE_CHARS = 500;

const STATUS_OF: Record<Reason, Status> = {
  user: 'paused',
  stopped: 'paused',
  restart: 'paused',
  'plan-agent': 'paused',
  'other-supervisor': 'paused',
  'needs-input': 'blocked',
  stalled: 'blocked',
  'round-limit': 'blocked',
  'provider-error': 'blocked',
  'audit-unavailable': 'blocked',
  'session-gone': 'blocked',
  tokens: 'budgetLimited',
  cost: 'budgetLimited',
  time: 'budgetLimited',
  'daily-cost': 'budgetLimited',
};

export function withNote(goal: GoalRecord, note: string): GoalRecord {
  return { ...goal, note: clip(note, NOTE_CHARS) };
}

/** Ends the goal's run, as complete where there is no reason. The person is told, unless they did it. */
export function settle(goal: GoalRecord, reason: Reason | null, note: string, now: number): Change {
  const status = reason ? STATUS_OF[reason] : 'complete';
  const revision = goal.revision + 1;
  const settled: GoalRecord = {
    ...withNote(withLoop(goal, { due: null, wait: null, tidy: false, takeOver: false }), note),
    revision,
    status,
    reason,
    activity: null,
    settledAt: now,
    unread: reason !== 'user',
    notice: { key: `settled:${revision}`, told: reason === 'user' },
  };
  return changed(settled, { type: 'settled', status, reason, note: settled.note });
}

/** A goal that never prompted has no turn to end: whatever runs in its session is the person's. */
export function oweAbort(goal: GoalRecord, now: number): GoalRecord {
  const prompted = goal.rounds > 0 || goal.loop.send !== null;
  return prompted && goal.loop.admitted ? withLoop(goal, { abortOwedSince: now }) : goal;
}

/** One need, named by its key, is announced once, however often the goal comes back to it. */
export function withActivity(goal: GoalRecord, activity: Activity, needKey?: string): GoalRecord {
  const isNews = needKey && goal.activity?.need !== activity.need && goal.notice?.key !== needKey;
  if (isNews) return { ...goal, activity, unread: true, notice: { key: needKey, told: false } };
  // A need that passed before it was announced is no news any more.
  const notice = !activity.need && goal.notice?.told === false ? null : goal.notice;
  return { ...goal, activity, notice };
}
