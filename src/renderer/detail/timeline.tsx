import {
  Circle,
  CircleCheck,
  CircleDot,
  CircleX,
  Clock,
  Flag,
  FoldVertical,
  MessageSquare,
  Moon,
  Pencil,
  Play,
  Plus,
  RotateCw,
  ShieldCheck,
  Shuffle,
  Zap,
  type LucideIcon,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { clip, formatClockTime, formatCost, formatDuration, formatTokens } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import type { Review } from '../../shared/proof';
import type { TimelineEntry } from '../../shared/timeline';
import { useNow } from '../state/use-now';
import { Button } from '../ui/button';
import { Disclosure } from '../ui/disclosure';
import { Facts } from '../ui/facts';
import { Markdown } from '../ui/markdown';
import { plural } from '../ui/words';
import { CheckResults } from './check-results';
import { LatestSteps } from './live';
import {
  describeIncident,
  timelineRows,
  totalOf,
  VERDICTS,
  vetoOf,
  type Incident,
  type Round,
} from './timeline-rows';

const PAGE = 50;
/** Failed rounds are open, but only as far back as one reads. */
const OPEN_ROUNDS = 3;

const ICONS: Record<Incident['type'], LucideIcon> = {
  created: Plus,
  waited: Clock,
  interrupted: Zap,
  compacted: FoldVertical,
  restarted: RotateCw,
  messaged: MessageSquare,
  edited: Pencil,
  accepted: ShieldCheck,
  resumed: Play,
  answered: MessageSquare,
  handled: Moon,
  attempted: Shuffle,
  reopened: Play,
  settled: Flag,
};

export function Timeline({ goal, entries }: { goal: Goal; entries: TimelineEntry[] }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const now = useNow();
  const rows = timelineRows(entries, goal.spend).toReversed();
  return (
    <>
      <ol className="timeline" aria-label="Timeline">
        {rows
          .slice(0, shown)
          .map((row, index) =>
            row.type === 'round' ? (
              <RoundRow key={rows.length - index} goal={goal} round={row} now={now} />
            ) : (
              <IncidentRow key={rows.length - index} incident={row} now={now} />
            ),
          )}
      </ol>
      {rows.length > shown && <Button onClick={() => setShown(shown + PAGE)}>Show earlier</Button>}
    </>
  );
}

function IncidentRow({ incident, now }: { incident: Incident; now: number }): ReactNode {
  const Icon = ICONS[incident.type];
  const { text, detail } = describeIncident(incident);
  return (
    <li className="incident">
      <Icon aria-hidden />
      <p className="grow">
        <span className="incident-text">{text}</span> {detail && <bdi>{clip(detail, 400)}</bdi>}
      </p>
      <span className="when">{formatClockTime(incident.at, now)}</span>
    </li>
  );
}

function Elapsed({ since }: { since: number }): ReactNode {
  return formatDuration(Math.max(1_000, useNow(1_000) - since));
}

function outcomeOf({ review }: Round, underWay: boolean): { icon: LucideIcon; tone: string; text: string } {
  if (!review)
    return underWay
      ? { icon: CircleDot, tone: 'running', text: 'Under way' }
      : { icon: Circle, tone: 'quiet', text: 'Not judged' };
  const veto = vetoOf(review);
  if (veto) return { icon: CircleX, tone: 'failed', text: veto };
  const text =
    VERDICTS[review.verdict] +
    (review.checks.length > 0 ? ` · ${plural(review.checks.length, 'check')} passed` : '');
  return review.verdict === 'complete'
    ? { icon: CircleCheck, tone: 'done', text }
    : { icon: Circle, tone: 'quiet', text };
}

function RoundRow({ goal, round, now }: { goal: Goal; round: Round; now: number }): ReactNode {
  const { number, review, reply, at, endedAt } = round;
  const latest = number === goal.rounds;
  const { icon: Icon, tone, text } = outcomeOf(round, latest && goal.status === 'active' && endedAt === null);
  const [before, after] = [totalOf(round.spendBefore), totalOf(round.spendAfter)];
  const spent = goal.unpriced
    ? formatTokens(Math.max(0, after.tokens - before.tokens))
    : formatCost(Math.max(0, after.cost - before.cost));
  const summary = (
    <>
      <Icon className="toned" data-tone={tone} aria-hidden />
      <span className="strong fixed">Round {number}</span>
      <span className="toned grow truncate" data-tone={tone}>
        {text}
      </span>
      <span className="small muted fixed">
        {endedAt === null ? <Elapsed since={at} /> : formatDuration(endedAt - at)} · {spent}
      </span>
      <span className="when">{formatClockTime(at, now)}</span>
    </>
  );
  return (
    <li className="card">
      <Disclosure
        summary={summary}
        open={latest || (tone === 'failed' && number > goal.rounds - OPEN_ROUNDS)}
      >
        {review && <Judged review={review} reply={reply} openFailed={latest} />}
        {!review &&
          (latest ? (
            <LatestSteps goal={goal} />
          ) : (
            <p className="muted">The turn ended before it could be judged.</p>
          ))}
      </Disclosure>
    </li>
  );
}

function Judged({
  review,
  reply,
  openFailed,
}: {
  review: Review;
  reply: string;
  openFailed: boolean;
}): ReactNode {
  const facts = {
    Agent: reply && <Markdown text={reply} />,
    Verdict: review.note || VERDICTS[review.verdict],
    Next: review.verification?.next ?? review.audit?.next,
  };
  return (
    <>
      <Facts facts={facts} />
      {review.checks.length > 0 && <CheckResults results={review.checks} openFailed={openFailed} />}
    </>
  );
}
