import { z } from 'zod';
import { attemptSchema, goalIdSchema, worktreeSchema } from '../../../shared/goal';
import { issueLinkSchema, pullRequestSchema } from '../../../shared/pull-request';
import type { ModelChoice, SessionRef } from '../../../shared/session';
import type { TimelineEvent } from '../../../shared/timeline';
import {
  cursorSchema,
  filesSchema,
  ledgerSchema,
  obstaclesSchema,
  progressSchema,
  provingSchema,
} from './bookkeeping';
import { briefSchema } from './brief';
import { measuredSchema } from '../metric/record';
import { failedLandingSchema, landingTextSchema, storedLandingSchema } from '../files/landing-record';
import { followingSchema, NOT_FOLLOWED } from '../following/record';
import { stateSchema } from './state';

const storedAttemptSchema = attemptSchema.extend({ priced: z.boolean() });
export type Attempt = z.infer<typeof storedAttemptSchema>;

const storedWorktreeSchema = worktreeSchema.omit({ removed: true });
export type StoredWorktree = z.infer<typeof storedWorktreeSchema>;

/** A goal as it is stored. Clients get `viewOf` it. A change to this shape needs a migration. */
export const goalRecordSchema = z.object({
  id: goalIdSchema,
  revision: z.number().int(),
  connectionId: z.string(),
  directory: z.string(),
  /** With links resolved, so that one folder has one name. Null until it has been looked up. */
  realDirectory: z.string().nullable(),
  worktree: storedWorktreeSchema.nullable(),
  scheduleId: z.string().nullable(),
  position: z.number(),
  createdAt: z.number(),
  updatedAt: z.number(),

  brief: briefSchema,
  /** Oldest first. */
  attempts: z.tuple([storedAttemptSchema], storedAttemptSchema),
  files: filesSchema,
  state: stateSchema,

  cursor: cursorSchema,
  ledger: ledgerSchema,
  progress: progressSchema,
  proving: provingSchema,
  obstacles: obstaclesSchema,
  /** Oldest first. */
  landings: z.array(storedLandingSchema),
  failedLanding: failedLandingSchema.nullable(),
  landingText: landingTextSchema.optional(),
  issue: issueLinkSchema.nullable().default(null),
  pullRequest: pullRequestSchema.nullable().default(null),
  following: followingSchema.default(NOT_FOLLOWED),
  /** Null unless the goal has a metric, and its baseline is measured. */
  measured: measuredSchema.nullable(),
  /** By subject, so that each goes when its cause does. */
  warnings: z.record(z.string(), z.array(z.string())),
  /** `objective.md` may be older than the stored text. */
  objectiveFileStale: z.boolean(),
  unread: z.boolean(),
  /** The person is owed one notification for each new `key`. */
  notice: z.object({ key: z.string(), told: z.boolean() }).nullable(),
});
export type GoalRecord = z.infer<typeof goalRecordSchema>;

/** Its files must be brought back or set up before the agent or a discard may touch them. */
export const owesRemaking = ({ files }: GoalRecord): boolean =>
  files.holder === 'nobody' || Boolean(files.owesSetUp);

/** A new state of a goal, and what its timeline should say of it. */
export interface Change {
  goal: GoalRecord;
  events: (TimelineEvent | { type: 'sent' })[];
}

export function changed(goal: GoalRecord, ...events: Change['events']): Change {
  return { goal, events };
}

export function andThen(first: Change, next: (goal: GoalRecord) => Change): Change {
  const second = next(first.goal);
  return { goal: second.goal, events: [...first.events, ...second.events] };
}

/** `state` is not among them: it only moves through `transitions.ts`. */
type Part = 'brief' | 'files' | 'cursor' | 'ledger' | 'progress' | 'proving' | 'obstacles' | 'following';

export function update(
  goal: GoalRecord,
  changes: { [Name in Part]?: Partial<GoalRecord[Name]> },
): GoalRecord {
  const parts = Object.entries(changes).map(([name, fields]) => [name, { ...goal[name as Part], ...fields }]);
  return { ...goal, ...(Object.fromEntries(parts) as Partial<GoalRecord>) };
}

export function withWarnings(goal: GoalRecord, subject: string, sentences: string[]): GoalRecord {
  if (sentences.length > 0) return { ...goal, warnings: { ...goal.warnings, [subject]: sentences } };
  const { [subject]: _gone, ...warnings } = goal.warnings;
  return { ...goal, warnings };
}

export function attemptOf({ attempts }: GoalRecord): Attempt {
  return attempts.at(-1) ?? attempts[0];
}

export function refOf(goal: GoalRecord): SessionRef {
  return { sessionId: attemptOf(goal).sessionId, directory: goal.directory };
}

export function modelChoiceOf(goal: GoalRecord): ModelChoice {
  const { agent, model, variant } = attemptOf(goal);
  return { agent, model, variant };
}

export function isSameChoice(a: ModelChoice, b: ModelChoice | null | undefined): boolean {
  return a.agent === b?.agent && a.model === b.model && a.variant === b.variant;
}
