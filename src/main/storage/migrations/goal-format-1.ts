import type { Activity, Limits, Reason, Status } from '../../../shared/goal';
import type { Judgement, Review } from '../../../shared/proof';
import type { PromptCause } from '../../../shared/timeline';

/** A goal as format 1 stored it. Only the fields that its migration looks into are named. */
export interface GoalFormat1 extends Record<string, unknown> {
  status: Status;
  reason: Reason | null;
  activity: Activity | null;
  rounds: number;
  note: string;
  proof: 'checks' | 'inspected' | 'self-report' | null;
  unpriced: boolean;
  limits: Limits;
  review: Review | null;
  createdAt: number;
  updatedAt: number;
  notice: { key: string; told: boolean } | null;
  loop?: Partial<LoopFormat1>;
}

export interface LoopFormat1 extends Record<string, unknown> {
  admitted: boolean;
  handledTurn: string | null;
  due: { cause: PromptCause; approved: boolean } | null;
  wait: { since: number; until: number; why: string } | null;
  send: {
    messageId: string;
    partId: string;
    cause: PromptCause;
    seen: boolean;
    attempts: number;
    edited: boolean;
  } | null;
  abortOwedSince: number | null;
  cleared: boolean;
  tidy: boolean;
  edited: boolean;
  streaks: { errors: number; blocked: number; stalled: number };
  trouble: { waitedMs: number; attempts: number } | null;
  refuted: Judgement | null;
}
