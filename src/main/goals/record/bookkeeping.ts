import { z } from 'zod';
import { historySchema } from '../../../shared/checkpoint';
import { deferredSchema } from '../../../shared/goal';
import {
  checkResultSchema,
  firstRunSchema,
  inspectionSchema,
  judgementSchema,
  reviewSchema,
} from '../../../shared/proof';
import { promptCauseSchema } from '../../../shared/timeline';
import { spendSchema, usageSchema } from '../../../shared/usage';
import { modelChoiceSchema } from './brief';
import { toldSchema, trialsSchema } from '../judging/trial-record';
import { sampleSchema } from '../metric/record';
import { spanSchema } from './state';

/** The loop's notes on a goal, by subject. They outlast its phases and its stops. */

export const filesSchema = z.object({
  /** Null before the first checkpoint, and where none can be taken. */
  history: historySchema.nullable(),
  /** The session's last message at the last checkpoint. */
  turnId: z.string().nullable(),
  /** Who the next file change is attributed to, unless the agent has used a tool since. `nobody`: the worktree is gone. */
  holder: z.enum(['agent', 'check', 'person', 'nobody']),
  /** The worktree was made again, and its set-up has not passed since. */
  owesSetUp: z.boolean().optional(),
  /** Why git failed. The person has been asked, so the goal goes on with a warning until git works again. */
  failure: z.string().nullable(),
});

/** Something that the agent is told once, in its next prompt. */
const newsSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['edit', 'hand-over']) }),
  z.object({ kind: z.literal('message'), id: z.string(), text: z.string() }),
  z.object({ kind: z.literal('notice'), text: z.string() }),
]);
export type News = z.infer<typeof newsSchema>;

/** A prompt whose ids were stored before sending. It stays until the session shows what came of it. */
const sendSchema = z.object({
  messageId: z.string(),
  partId: z.string(),
  cause: promptCauseSchema,
  choice: modelChoiceSchema,
  news: z.array(newsSchema),
  /** Seen in the session, and so counted. */
  seen: z.boolean(),
  tries: z.number(),
});
export type Send = z.infer<typeof sendSchema>;

const claimSchema = z.object({ kind: z.enum(['complete', 'blocked']), text: z.string() });
export type Claim = z.infer<typeof claimSchema>;

/** How far the loop has got in the newest attempt's session. */
export const cursorSchema = z.object({
  /** The last message of the last turn that the loop acted on. */
  handledTurn: z.string().nullable(),
  /** Where the evidence for the next review begins. */
  evidenceAfter: z.string().nullable(),
  /** The last message that was searched for the person's words. */
  heardThrough: z.string().nullable(),
  /** The session's agent and model as last seen. The goal follows when they change. */
  seenChoice: modelChoiceSchema.nullable(),
  /** The present turn was seen running on this server. */
  watched: z.boolean(),
  /** Goalkeeper quit on purpose, so a cut turn is no error. */
  quit: z.boolean(),
  send: sendSchema.nullable(),
  /** Null until the goal has prompted this session. */
  lastPromptAt: z.number().nullable(),
  /** The next look takes the session from a second Goalkeeper. */
  takeOver: z.boolean(),
  /** The allowed folders that this session has been given. */
  allowed: z.array(z.string()),
  /** Background shells, such as a dev server, that outlasted the wait for them. */
  shells: z.object({ waitingSince: z.number().nullable(), ignored: z.array(z.string()) }),
  /** What the agent claimed in this round through `update_goal`, and in which reply. */
  claim: claimSchema.extend({ messageId: z.string() }).nullable(),
});
export type Cursor = z.infer<typeof cursorSchema>;

export const ledgerSchema = z.object({
  spend: spendSchema,
  byModel: z.record(z.string(), usageSchema),
  workingMs: z.number(),
  /** OpenCode's totals for each session as last counted; null until the goal begins. */
  counted: z.record(z.string(), usageSchema).nullable(),
  today: z.object({ day: z.string(), cost: z.number() }),
});

export const progressSchema = z.object({
  /** Set-up, first checkpoint and baseline are done. */
  prepared: z.boolean(),
  rounds: z.number(),
  roundsAtResume: z.number(),
  /** The last verdict's note. */
  note: z.string(),
  news: z.array(newsSchema),
  /** A line on each of the last rounds, for a hand-over. */
  tried: z.array(z.string()),
  streaks: z.object({ errors: z.number(), blocked: z.number(), stalled: z.number(), voided: z.number() }),
  seenStates: z.array(z.string()),
  seenCalls: z.array(z.string()),
  blockedOn: z.string().nullable(),
});
export type Progress = z.infer<typeof progressSchema>;

/** The results of one turn's review, step by step. Read them with `resultsOf`, which leaves out the outdated ones. */
const stepsSchema = z.object({
  turnId: z.string().nullable(),
  /** The checkpoint that the results hold for. */
  tree: z.string().nullable(),
  checks: z.array(checkResultSchema),
  /** The metric's runs, in a goal that has one. */
  sample: sampleSchema.optional(),
  guard: inspectionSchema.nullable(),
  /** The checkpoint that the guard saw. A check or the metric may have changed the files since. */
  guardTree: z.string().nullable().optional(),
  audit: judgementSchema.nullable(),
  trials: trialsSchema.optional(),
  verification: judgementSchema.extend({ inspected: z.boolean() }).nullable(),
  /** By result, a digest of the terms that it was found on. */
  keys: z.record(z.string(), z.string()).optional(),
  /** The loop has acted on them. */
  concluded: z.boolean(),
});
export type Steps = z.infer<typeof stepsSchema>;

export const provingSchema = z.object({
  steps: stepsSchema.nullable(),
  /** The last review that was concluded. */
  review: reviewSchema.nullable(),
  firstRuns: z.array(firstRunSchema),
  /** The checkpoints around each check's last failure. */
  failures: z.array(z.object({ command: z.string(), trees: z.array(z.string()) })),
  /** What the agent has been told of its trials. It hears of each kind once. */
  told: toldSchema.optional(),
  /** The verifier's last refusal. */
  refuted: judgementSchema.nullable(),
  /** The objective as the judges get it, where it is too long for them. */
  distilled: z.string().nullable(),
  distilledKey: z.string().optional(),
});

export const obstaclesSchema = z.object({
  /** Waits for a provider since work was last done: all of them, and those on the present model. */
  trouble: z.object({ tries: z.number(), waitedMs: z.number(), onModelMs: z.number() }).nullable(),
  /** Models that are passed over: for a span of time, or with null until the person resumes. */
  outages: z.array(
    z.object({ role: z.enum(['worker', 'judge']), model: z.string(), span: spanSchema.nullable() }),
  ),
  /** Fresh sessions that the loop has begun since the last resume. */
  freshSessions: z.number(),
  deferred: z.array(deferredSchema),
  handled: z.array(z.object({ text: z.string(), at: z.number() })),
});
export type Obstacles = z.infer<typeof obstaclesSchema>;
