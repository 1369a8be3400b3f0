import { z } from 'zod';
import { goalSchema, goalSummarySchema, type Goal, type GoalSummary } from '../../shared/goal';
import { judgementSchema } from '../../shared/proof';
import type { Driver, SessionRef } from '../../shared/session';
import { promptCauseSchema, type Happening } from '../../shared/timeline';
import { usageSchema } from '../../shared/usage';

/** `since` shows when the clock has been set back, which would otherwise stretch the wait. */
const waitSchema = z.object({ since: z.number(), until: z.number(), why: z.string() });
export type Wait = z.infer<typeof waitSchema>;

/** A prompt that is decided but not yet sent. */
const dueSchema = z.object({ cause: promptCauseSchema, approved: z.boolean() });

/** A prompt whose ids were stored before sending. It stays until the session shows what came of it. */
const sendSchema = z.object({
  messageId: z.string(),
  partId: z.string(),
  cause: promptCauseSchema,
  /** Seen in the session, and so counted. */
  seen: z.boolean(),
  attempts: z.number(),
  /** It is the first prompt to carry an edited objective. */
  edited: z.boolean(),
});
export type Send = z.infer<typeof sendSchema>;

const claimSchema = z.object({ kind: z.enum(['complete', 'blocked']), text: z.string() });
export type Claim = z.infer<typeof claimSchema>;

const loopSchema = z.object({
  /** Holds one of the places for running goals, and its folder. */
  admitted: z.boolean(),
  baseline: z.record(z.string(), z.unknown()).nullable(),
  /** OpenCode's totals for each session as last counted; null until the goal begins. */
  counted: z.record(z.string(), usageSchema).nullable(),
  today: z.object({ day: z.string(), cost: z.number() }),
  /** The last message of the last turn that the loop acted on. */
  handledTurn: z.string().nullable(),
  /** Where the evidence for the next review begins. */
  evidenceAfter: z.string().nullable(),
  /** The session's agent and model as last seen. The goal follows when they change. */
  seenDriver: z.object({ agent: z.string(), model: z.string(), variant: z.string().nullable() }).nullable(),
  /** The present turn was seen running on this server. */
  watched: z.boolean(),
  /** Goalkeeper quit on purpose, so a cut turn is no error. */
  quit: z.boolean(),
  due: dueSchema.nullable(),
  wait: waitSchema.nullable(),
  send: sendSchema.nullable(),
  lastPromptAt: z.number(),
  /** Set by a stop, and kept until the turn is seen to be over. */
  abortOwedSince: z.number().nullable(),
  /** The next look takes the session from a second Goalkeeper. */
  takeOver: z.boolean(),
  /** Hidden from clients, and removed once its turn is aborted. */
  cleared: z.boolean(),
  /** Its session holds no stale summary and no throw-away session. */
  tidy: z.boolean(),
  streaks: z.object({ errors: z.number(), blocked: z.number(), stalled: z.number() }),
  trouble: z.object({ waitedMs: z.number(), attempts: z.number() }).nullable(),
  seenStates: z.array(z.string()),
  seenCalls: z.array(z.string()),
  /** Background shells, such as a dev server, that outlasted the wait for them. */
  shells: z.object({ waitingSince: z.number().nullable(), ignored: z.array(z.string()) }),
  accepted: z.array(z.string()),
  /** What the agent claimed in this round through `update_goal`, and in which reply. */
  claim: claimSchema.extend({ messageId: z.string() }).nullable(),
  blockedOn: z.string().nullable(),
  refuted: judgementSchema.nullable(),
  /** The objective as the judges get it, where it is too long for them. */
  distilled: z.string().nullable(),
  /** The agent has not yet been told of an edit. */
  edited: z.boolean(),
  /** The objective's file may be older than the stored text. */
  fileStale: z.boolean(),
});
export type LoopState = z.infer<typeof loopSchema>;

export const goalRecordSchema = goalSchema.extend({
  loop: loopSchema,
  /** The person is owed one notification for each new `key`. */
  notice: z.object({ key: z.string(), told: z.boolean() }).nullable(),
});
export type GoalRecord = z.infer<typeof goalRecordSchema>;

/** A new state of a goal, and what its timeline should say of it. */
export interface Change {
  goal: GoalRecord;
  happenings: Happening[];
}

export function withLoop(goal: GoalRecord, patch: Partial<LoopState>): GoalRecord {
  return { ...goal, loop: { ...goal.loop, ...patch } };
}

export function changed(goal: GoalRecord, ...happenings: Happening[]): Change {
  return { goal, happenings };
}

export function andThen(first: Change, next: (goal: GoalRecord) => Change): Change {
  const second = next(first.goal);
  return { goal: second.goal, happenings: [...first.happenings, ...second.happenings] };
}

export function publicGoal({ loop: _loop, notice: _notice, ...goal }: GoalRecord): Goal {
  return goal;
}

const SUMMARY_FIELDS = goalSummarySchema.keyof().options;

export function summaryOf(goal: Goal): GoalSummary {
  return Object.fromEntries(SUMMARY_FIELDS.map((field) => [field, goal[field]])) as GoalSummary;
}

export const NO_STREAKS: LoopState['streaks'] = { errors: 0, blocked: 0, stalled: 0 };

export function refOf({ sessionId, directory }: Pick<Goal, 'sessionId' | 'directory'>): SessionRef {
  return { sessionId, directory };
}

export function driverOf({ agent, model, variant }: Goal): Driver {
  return { agent, model, variant };
}
