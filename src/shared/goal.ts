import { z } from 'zod';
import { LIMITS } from './limits';
import { checkSchema, reviewSchema } from './proof';
import { pendingRequestSchema } from './request';
import { spendSchema, usageSchema } from './usage';

/** An id becomes a file name, so nothing else may pass. */
export const goalIdSchema = z
  .string()
  .regex(/^[a-z0-9]{4,32}$/, 'That is not a goal id. "goalkeeper list" shows them.');

export const objectiveSchema = z
  .string()
  .max(LIMITS.objectiveChars, 'The objective is over 100,000 characters. Shorten it, or point to a file.')
  .refine((text) => text.trim() !== '', 'The objective is empty. Say what should be true at the end.');

export const modelNameSchema = z.string().regex(/^[^/\s]+\/\S+$/, 'Name a model as provider/model.');
export const auditorSchema = z
  .string()
  .regex(/^(off|[^/\s]+\/\S+)$/, 'Name a model as provider/model, or "off".');

export const limitsSchema = z.object({
  maxRounds: z.number().int().min(1).max(100_000),
  tokens: z.number().int().positive().nullable(),
  cost: z.number().positive().nullable(),
  timeMs: z.number().positive().nullable(),
});
export type Limits = z.infer<typeof limitsSchema>;

export const statusSchema = z.enum(['active', 'paused', 'blocked', 'budgetLimited', 'complete']);
export type Status = z.infer<typeof statusSchema>;

export const reasonSchema = z.enum([
  ...(['user', 'stopped', 'restart', 'plan-agent', 'other-supervisor'] as const),
  ...([
    'needs-input',
    'stalled',
    'round-limit',
    'provider-error',
    'audit-unavailable',
    'session-gone',
  ] as const),
  ...(['tokens', 'cost', 'time', 'daily-cost'] as const),
]);
export type Reason = z.infer<typeof reasonSchema>;

export const activitySchema = z.object({
  kind: z.enum(['queued', 'working', 'checking', 'auditing', 'waiting', 'needs-you', 'offline']),
  /** One sentence on the cause. */
  why: z.string().optional(),
  /** The time of the next look, in milliseconds since 1970. */
  until: z.number().optional(),
  /** `request`: answer `requests`. `approval`: send `approveRound`. `silent`: the turn seems hung. */
  need: z.enum(['request', 'approval', 'silent']).optional(),
  requests: z.array(pendingRequestSchema).optional(),
  cause: z.enum(['provider']).optional(),
});
export type Activity = z.infer<typeof activitySchema>;

export const worktreeSchema = z.object({
  branch: z.string(),
  /** The worktree's root. The goal's directory may be a folder below it. */
  path: z.string(),
  /** The checkout that it was made from. */
  repository: z.string(),
  baseCommit: z.string(),
  /** Run once in the worktree, before round 1. */
  setup: z.string().nullable(),
  removed: z.boolean(),
});
export type Worktree = z.infer<typeof worktreeSchema>;

/** A goal as clients see it. Fields are only ever added. */
export const goalSchema = z.object({
  id: goalIdSchema,
  revision: z.number().int(),
  connectionId: z.string(),
  sessionId: z.string(),
  directory: z.string(),
  title: z.string(),
  objective: z.string(),
  status: statusSchema,
  reason: reasonSchema.nullable(),
  /** Null unless the goal is active. */
  activity: activitySchema.nullable(),
  rounds: z.number().int(),
  /** `rounds` at the last resume. `limits.maxRounds` counts from here. */
  roundsAtResume: z.number().int(),
  note: z.string(),
  proof: z.enum(['checks', 'inspected', 'self-report']).nullable(),
  usage: usageSchema,
  spend: spendSchema,
  /** The model has no price, so `usage.cost` says too little. */
  unpriced: z.boolean(),
  workingMs: z.number(),
  limits: limitsSchema,
  checks: z.array(checkSchema),
  /** Commands that a model suggested. They run only once the person adds them to `checks`. */
  proposedChecks: z.array(z.string()),
  protect: z.array(z.string()),
  model: z.string(),
  agent: z.string(),
  variant: z.string().nullable(),
  /** A model, `off`, or null for the app's setting. */
  auditor: z.string().nullable(),
  autoContinue: z.boolean(),
  review: reviewSchema.nullable(),
  /** The goal that must complete first. */
  after: z.string().nullable(),
  /** Lower positions leave the queue first. */
  position: z.number(),
  shareFolder: z.boolean(),
  worktree: worktreeSchema.nullable(),
  scheduleId: z.string().nullable(),
  unread: z.boolean(),
  createdAt: z.number(),
  updatedAt: z.number(),
  settledAt: z.number().nullable(),
});
export type Goal = z.infer<typeof goalSchema>;

/** What a list needs; small enough to send by the thousand. */
export const goalSummarySchema = goalSchema.pick({
  id: true,
  revision: true,
  connectionId: true,
  sessionId: true,
  directory: true,
  title: true,
  status: true,
  reason: true,
  activity: true,
  rounds: true,
  note: true,
  proof: true,
  usage: true,
  unpriced: true,
  workingMs: true,
  limits: true,
  position: true,
  worktree: true,
  unread: true,
  createdAt: true,
  updatedAt: true,
  settledAt: true,
});
export type GoalSummary = z.infer<typeof goalSummarySchema>;

export const LOCAL_CONNECTION = 'local';
