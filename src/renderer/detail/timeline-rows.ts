import { formatClockTime } from '../../shared/format';
import type { Review } from '../../shared/proof';
import { failedChecks, vetoingFindings } from '../../shared/review';
import { describeStop } from '../../shared/status';
import type { TimelineEntry } from '../../shared/timeline';
import { addUsage, NO_USAGE, type Spend, type Usage } from '../../shared/usage';
import { plural } from '../ui/words';

export interface Round {
  type: 'round';
  number: number;
  at: number;
  /** Null while nothing has ended it. */
  endedAt: number | null;
  spendBefore: Spend;
  spendAfter: Spend;
  review: Review | null;
  reply: string;
}

export type Incident = Exclude<TimelineEntry, { type: 'prompted' | 'reviewed' }>;
export type TimelineRow = Round | Incident;

export function totalOf(spend: Spend): Usage {
  return Object.values(spend).reduce(addUsage, NO_USAGE);
}

/** One row for each round, however many prompts and reviews it took, and one for all else. Oldest first. */
export function timelineRows(entries: TimelineEntry[], spendNow: Spend): TimelineRow[] {
  const rows: TimelineRow[] = [];
  let round: Round | undefined;
  for (const entry of entries) {
    if (entry.type !== 'prompted' && entry.type !== 'reviewed') {
      if (round && entry.type === 'settled') round.endedAt ??= entry.at;
      rows.push(entry);
      continue;
    }
    if (round?.number !== entry.round) {
      if (round) Object.assign(round, { endedAt: round.endedAt ?? entry.at, spendAfter: entry.spend });
      round = {
        type: 'round',
        number: entry.round,
        at: entry.at,
        endedAt: null,
        spendBefore: entry.spend,
        spendAfter: spendNow,
        review: null,
        reply: '',
      };
      rows.push(round);
    }
    if (entry.type === 'reviewed')
      Object.assign(round, { review: entry.review, reply: entry.reply, endedAt: entry.at });
  }
  return rows;
}

/** What held a round back, whatever the auditor said. Null if nothing did. */
export function vetoOf(review: Review): string | null {
  const failed = failedChecks(review).length;
  if (failed > 0) return `${plural(failed, 'check')} failed`;
  const guarded = vetoingFindings(review).length;
  if (guarded > 0) return plural(guarded, 'guarded change');
  return review.verification && review.verification.verdict !== 'complete' ? 'Refuted by the verifier' : null;
}

export const VERDICTS: Record<Review['verdict'], string> = {
  continue: 'Not done yet',
  complete: 'Done',
  blocked: 'Blocked',
  wait: 'Wait',
};

const FIELD_NAMES: Record<string, string> = {
  protect: 'protected files',
  autoContinue: 'approvals',
  after: 'place in the queue',
  shareFolder: 'folder sharing',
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
      return { text: 'You wrote', detail: entry.text };
    case 'edited':
      return {
        text: `You edited the ${entry.fields.map((field) => FIELD_NAMES[field] ?? field).join(', ')}`,
        detail: entry.objective,
      };
    case 'accepted':
      return { text: 'You accepted a change', detail: entry.paths.join(', ') };
    case 'resumed':
      return { text: 'Resumed' };
    case 'answered':
      return { text: ANSWERS[entry.answer], detail: [entry.request, entry.text].filter(Boolean).join('\n') };
    case 'handled':
      return { text: 'Handled alone', detail: entry.text };
    case 'attempted':
      return { text: `Going on with ${entry.model}`, detail: entry.why };
    case 'reopened':
      return { text: 'You reopened the goal', detail: entry.feedback };
    case 'settled':
      return {
        text: entry.reason ? describeStop(entry.reason, entry.cause).label : 'Complete',
        detail: entry.status === 'complete' || entry.reason === 'user' ? undefined : entry.note,
      };
  }
}
