import { z } from 'zod';
import { undoSchema } from '../../../shared/checkpoint';
import { landedSchema, landOptionsSchema } from '../../../shared/landing';
import { repositorySchema } from '../../../shared/pull-request';
import { fixSchema } from '../following/record';

/** What Goalkeeper itself does to a goal's files, as variants of the goal's state. Each step is stored before it is taken. */

/** The tree that the files are being made into. Null until that is planned, and until then no file has changed. */
const target = z.string().nullable();

const outcomeSchema = landedSchema.omit({ at: true });
export type LandingOutcome = z.infer<typeof outcomeSchema>;

/** A commit that is made and tried. `leftOut` are the goal's files that it lacks. */
const made = {
  commit: z.string(),
  branch: z.string(),
  notes: z.array(z.string()),
  leftOut: z.array(z.string()),
};

/** Once it is pushed, the work is taken out of the person's folder. */
const leavesFolder = z.boolean().optional();

const landingStepSchema = z.discriminatedUnion('name', [
  /** These change nothing of the person's, so a command can still end the landing. */
  z.object({ name: z.enum(['commit', 'merge', 'check']) }),
  /** `from` is where the branch has to be. */
  z.object({ name: z.literal('move'), ...made, from: z.string().nullable() }),
  z.object({
    name: z.literal('push'),
    ...made,
    remote: z.string(),
    base: z.string().nullable(),
    /** Null where the remote is not on GitHub. `head` is the owner of the pushed branch. */
    forge: z.object({ repository: repositorySchema, head: z.string() }).nullable().default(null),
    /** For a new pull request. Without one, Goalkeeper's report describes it. */
    description: z.string().optional(),
    /** Where the commit's own subject would not do. */
    title: z.string().optional(),
    leavesFolder,
  }),
  /** The work has landed. */
  z.object({
    name: z.literal('clean'),
    ...made,
    pullRequest: z.string().nullable(),
    pushed: landedSchema.shape.pushed,
    isEmpty: z.literal(true).optional(),
    leavesFolder,
  }),
]);
export type LandingProgress = z.infer<typeof landingStepSchema>;
export type LandingAt<Name> = Extract<LandingProgress, { name: Name }>;

const asked = {
  /** Of two operations on one checkout, the lower goes first. */
  ticket: z.number(),
  /** What the goal goes back to. */
  returnsTo: z.enum(['cleaning', 'idle']),
};

/** Those that the person asks for, on a goal that is not active. */
export const askedOperationSchemas = [
  z.object({ kind: z.literal('undoing'), ...asked, undo: undoSchema, target }),
  z.object({
    kind: z.literal('landing'),
    ...asked,
    options: landOptionsSchema,
    step: landingStepSchema,
    /** Nobody asked for it just now: the goal is followed. */
    isAlone: z.literal(true).optional(),
  }),
  /** Commits the work in the worktree, and then merges the person's branch into it, for the agent to resolve. */
  z.object({
    kind: z.literal('resolving'),
    ...asked,
    step: z.enum(['commit', 'merge']),
    /** Set where a followed pull request needs it, and not the person. */
    fix: fixSchema.optional(),
  }),
  /** Once it is `checked`, the worktree goes whatever it holds. */
  z.object({ kind: z.literal('removing'), ...asked, step: z.enum(['asked', 'forced', 'checked']) }),
] as const;
export type AskedOperation = z.infer<(typeof askedOperationSchemas)[number]>;

/** Takes a metric goal's try out of the files, whether the goal goes on or not. */
export const discardingSchema = z.object({ kind: z.literal('discarding'), target });
