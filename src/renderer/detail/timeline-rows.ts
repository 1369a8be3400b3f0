import { FELL_BACK } from '../../shared/default-budget';
import { describeLanded } from '../../shared/landing-words';
import { counted, formatClockTime } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import type { Review } from '../../shared/proof';
import { countFindings, failedChecks, vetoingFindings } from '../../shared/review';
import { activityOf, describeActivity, describeEvidence, describeStop } from '../../shared/status';
import { KEPT_NAMES, storedName, termOf } from '../../shared/terms';
import type { TimelineEntry } from '../../shared/timeline';
import { describeUndo } from '../../shared/undo';
import { addUsage, NO_USAGE, type Spend, type Usage } from '../../shared/usage';

interface Turn {
  /** Of the round, or of the round that it follows. */
  number: number;
  at: number;
  /** Null while nothing has ended it. */
  endedAt: number | null;
  spendBefore: Spend;
  spendAfter: Spend;
  /** More than one where a fallback took over. */
  models: string[];
  review: Review | null;
  reply: string;
}

export interface Round extends Turn {
  type: 'round';
}

/** What comes after a round has ended, and uses none: the agent's reply to the person, or a second review. */
export interface FollowUp extends Turn {
  type: 'reply' | 'second-review';
}

export type Incident = Exclude<TimelineEntry, { type: 'prompted' | 'reviewed' }> & { freshSession?: boolean };
export type TimelineRow = Round | FollowUp | Incident;

export function totalOf(spend: Spend): Usage {
  return Object.values(spend).reduce(addUsage, NO_USAGE);
}

export const isTurn = (row: TimelineRow): row is Round | FollowUp => 'number' in row;

/** The person wrote, and the message was not merely kept for the next round. */
export function isReplying(goal: Pick<Goal, 'activity' | 'personTurn' | 'instructions'>): boolean {
  const activity = activityOf(goal);
  const runs = activity && (describeActivity(activity).group === 'running' || activity.need === 'request');
  return Boolean(runs) && !goal.instructions.some(({ pending }) => pending);
}

/** One row for each round, however many prompts it took, and one for all else. No verdict replaces another. Oldest first. */
export function timelineRows(
  entries: TimelineEntry[],
  goal: Pick<Goal, 'spend' | 'attempts' | 'activity' | 'personTurn' | 'instructions'>,
): TimelineRow[] {
  const rows: TimelineRow[] = [];
  let attempt: { model: string; sessionId: string } | undefined = goal.attempts[0];
  let turn: Round | FollowUp | undefined;
  let lastRound: number | null = null;

  function begin(type: (Round | FollowUp)['type'], { round, at, spend }: TimelineEntry): Round | FollowUp {
    if (turn) Object.assign(turn, { endedAt: turn.endedAt ?? at, spendAfter: spend });
    if (type === 'round') lastRound = round;
    const models = attempt && type !== 'second-review' ? [attempt.model] : [];
    const spent = { spendBefore: spend, spendAfter: goal.spend };
    const begun = { type, number: round, at, endedAt: null, ...spent, models, review: null, reply: '' };
    rows.push(begun);
    return begun;
  }

  for (const [index, entry] of entries.entries()) {
    if (entry.type === 'prompted') {
      if (!turn || lastRound !== entry.round) turn = begin('round', entry);
      if (attempt && !turn.models.includes(attempt.model)) turn.models.push(attempt.model);
    } else if (entry.type === 'reviewed') {
      if (!turn || turn.review) turn = begin('second-review', entries[index - 1] ?? entry);
      Object.assign(turn, { review: entry.review, reply: entry.reply, endedAt: turn.endedAt ?? entry.at });
    } else if (entry.type === 'attempted') {
      rows.push({ ...entry, freshSession: entry.sessionId !== attempt?.sessionId });
      attempt = entry;
    } else {
      rows.push(entry);
      if (turn && entry.type === 'settled') turn.endedAt ??= entry.at;
      const follows = turn && (turn.endedAt !== null || turn.type === 'reply');
      if (entry.type === 'messaged' && !entry.kept && follows) turn = begin('reply', entry);
    }
  }
  const tookPlace = (reply: FollowUp): boolean =>
    reply.review !== null ||
    reply.spendAfter.worker.tokens > reply.spendBefore.worker.tokens ||
    (reply === turn && reply.endedAt === null && isReplying(goal));
  return rows.filter((row) => row.type !== 'reply' || tookPlace(row));
}

/** What held a round back, whatever the auditor said. Null if nothing did. */
export function vetoOf(review: Review): string | null {
  const failed = failedChecks(review).length;
  if (failed > 0) return `${counted(failed, 'check')} failed`;
  const guarded = countFindings(vetoingFindings(review));
  if (guarded > 0) return counted(guarded, 'guarded change');
  return review.verification && review.verification.verdict !== 'complete' ? 'Refuted by the verifier' : null;
}

export const VERDICTS: Record<Review['verdict'], string> = {
  continue: 'Not done yet',
  complete: 'Done',
  blocked: 'Blocked',
  wait: 'Wait',
};

const FIELD_NAMES: Record<string, string> = {
  ...Object.fromEntries(KEPT_NAMES.map((name) => [storedName(name), termOf(name).label.toLowerCase()])),
  fallbacks: 'fallback models',
};

const ANSWERS = {
  allowed: 'You allowed',
  always: 'You allowed from now on',
  replied: 'You answered',
  rejected: 'You rejected',
};

export function describeIncident(entry: Incident): { text: string; detail?: string } {
  switch (entry.type) {
    case 'created':
      return { text: 'Goal created' };
    case 'waited':
      return { text: `Wait until ${formatClockTime(entry.until, entry.at)}`, detail: entry.why };
    case 'interrupted':
      return { text: 'Interrupted', detail: entry.why };
    case 'compacted':
      return { text: 'OpenCode compacted the history' };
    case 'restarted':
      return { text: 'Goalkeeper restarted' };
    case 'messaged':
      return { text: entry.kept ? 'You wrote, for the next round' : 'You wrote', detail: entry.text };
    case 'edited':
      return {
        text: `You edited the ${entry.fields.map((field) => FIELD_NAMES[field] ?? field).join(', ')}${entry.defaultBudget ? `. ${FELL_BACK}` : ''}`,
        detail: entry.objective,
      };
    case 'accepted':
      return {
        text: entry.tests ? 'You accepted the old failures' : 'You accepted a change',
        detail: [...(entry.tests ?? []), ...entry.paths].join(', '),
      };
    case 'resumed':
      return { text: 'Resumed' };
    case 'answered':
      return { text: ANSWERS[entry.answer], detail: [entry.request, entry.text].filter(Boolean).join('\n') };
    case 'handled':
      return { text: 'Handled alone', detail: entry.text };
    case 'attempted':
      return {
        text: entry.freshSession ? `Fresh session with ${entry.model}` : `Switched to ${entry.model}`,
        detail: entry.why,
      };
    case 'undone':
      return {
        text: `You ${describeUndo(entry.undo)}`,
        detail: entry.count > 3 ? counted(entry.count, 'file') : entry.paths.join(', '),
      };
    case 'landed':
      return { text: describeLanded(entry).replace(/\.$/, ''), detail: entry.notes.join(' ') };
    case 'reopened':
      return { text: 'You reopened the goal', detail: entry.feedback };
    case 'settled':
      if (!entry.reason)
        return { text: entry.evidence ? describeEvidence(entry.evidence).label : 'Complete' };
      return {
        text: describeStop(entry.reason, entry.cause).label,
        detail: entry.reason === 'user' || entry.cause === 'rejected' ? undefined : entry.note,
      };
  }
}
