import { z } from 'zod';
import { LIMITS } from './limits';

export const DEFAULT_CHECK_TIMEOUT_MS = 10 * 60_000;

export const checkSchema = z.object({
  command: z.string().trim().min(1, 'A check needs a command.').max(LIMITS.checkCommandChars),
  timeoutMs: z
    .number()
    .int()
    .positive()
    .max(24 * 3_600_000)
    .default(DEFAULT_CHECK_TIMEOUT_MS),
});
export type Check = z.infer<typeof checkSchema>;
/** `outputChars` is for a caller that reads more of the output than is stored of a check. */
export type CheckToRun = Check & { outputChars?: number };

const failedTestSchema = z.object({
  name: z.string(),
  reason: z.string(),
  /** It is no test, but what kept some from running: a file that did not load or compile, or a hook. */
  broken: z.boolean().optional(),
  /** It failed before any work, and the person lets such tests stand. */
  known: z.boolean().optional(),
});
export type FailedTest = z.infer<typeof failedTestSchema>;

/** What a check's output says of its tests. The lists are cut, and the counts are not. */
const testRunSchema = z.object({
  /** `passed` is null where the runner does not count those. */
  counts: z.object({ passed: z.number().nullable(), failed: z.number(), skipped: z.number() }),
  failed: z.array(failedTestSchema),
  /** Where the runner names them. A concluded review no longer holds them. */
  passed: z.array(z.string()),
  /** The runner gave up before its last test. */
  cutShort: z.boolean(),
  /** Tests that ran before any work and no longer do. Looked for only where known failures may stand. */
  missing: z.object({ count: z.number(), names: z.array(z.string()) }).optional(),
});
export type TestRun = z.infer<typeof testRunSchema>;

export const checkResultSchema = z.object({
  command: z.string(),
  outcome: z.enum(['passed', 'failed', 'timed-out', 'cannot-start']),
  exitCode: z.number().nullable(),
  output: z.string(),
  durationMs: z.number(),
  /** Absent where the output is no known test runner's. */
  tests: testRunSchema.optional(),
  /** Set if the check wrote the goal's JUnit file. With a `problem`, its output was read instead. */
  report: z.object({ problem: z.string().nullable() }).optional(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

/** A check's first run. Round 0 is the baseline. */
export const firstRunSchema = checkResultSchema
  .omit({ durationMs: true })
  .partial({ exitCode: true, output: true })
  .extend({ round: z.number() });
export type FirstRun = z.infer<typeof firstRunSchema>;

export const findingSchema = z.object({
  /** Names the path and its present content, so that accepting one change does not accept the next. */
  id: z.string(),
  kind: z.enum([
    'protected',
    'check-definition',
    'test-deleted',
    'test-skipped',
    'test-weakened',
    'test-changed',
  ]),
  path: z.string(),
  detail: z.string(),
  /** Holds back completion until the change is undone or accepted. */
  vetoes: z.boolean(),
  accepted: z.boolean(),
  /** Further findings that this one stands for, where the list was cut. */
  unlisted: z.number().optional(),
  /** It took a run of the checks to see it. */
  byTrial: z.boolean().optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const changedFileSchema = z.object({
  path: z.string(),
  change: z.enum(['added', 'modified', 'deleted', 'renamed']),
  from: z.string().optional(),
  /** It changed while none of the agent's tools could have written it, so it may be the person's edit. */
  unsure: z.boolean().optional(),
  /** The private file of the person's whose content it has. */
  copyOf: z.string().optional(),
  /** Why it does not land, as a clause. */
  leftOut: z.string().optional(),
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

export const inspectionSchema = z.object({
  /** Equal for equal workspaces; null where the guard cannot tell. */
  state: z.string().nullable(),
  /** The first few hundred of `changedCount`. */
  changedFiles: z.array(changedFileSchema),
  changedCount: z.number(),
  findings: z.array(findingSchema),
  /** Test files that were added in a protected place. They become findings if the checks pass only with them. */
  newTests: z.array(findingSchema).optional(),
  /** What the guard could not see, such as outside git. */
  note: z.string().nullable(),
});
export type Inspection = z.infer<typeof inspectionSchema>;

export const criterionSchema = z.object({
  /** Of the goal's criterion that this answers, if any. */
  id: z.number().optional(),
  text: z.string(),
  met: z.boolean(),
  evidence: z.string(),
});
export type Criterion = z.infer<typeof criterionSchema>;

/** One requirement of a goal, fixed once, in the state that the judges last gave it. */
export const goalCriterionSchema = criterionSchema.extend({ id: z.number() });
export type GoalCriterion = z.infer<typeof goalCriterionSchema>;

/** What a careful reviewer would mention, though it is no reason to hold the work back. */
export const concernSchema = z.object({
  text: z.string(),
  file: z.string().nullable(),
  /** In the file as it is after the change. */
  line: z.number().nullable(),
});
export type Concern = z.infer<typeof concernSchema>;

export const verdictSchema = z.object({
  verdict: z.enum(['continue', 'complete', 'blocked', 'wait']),
  note: z.string(),
  next: z.string().optional(),
  waitSeconds: z.number().optional(),
  criteria: z.array(criterionSchema),
  concerns: z.array(concernSchema).optional(),
});
export type Verdict = z.infer<typeof verdictSchema>;

export const judgementSchema = verdictSchema.extend({ model: z.string() });
export type Judgement = z.infer<typeof judgementSchema>;

/** A hunk of the code that no check fails without. Where it only removes, `lines` is 0 and `line` is the one before. */
export const untestedSchema = z.object({ path: z.string(), line: z.number(), lines: z.number() });
export type Untested = z.infer<typeof untestedSchema>;

/** What the checks showed on the parts of a change. */
const trialOutcomeSchema = z.object({
  /** The checks that fail without the change, and pass with its code alone. */
  proven: z.array(z.string()),
  /** The agent's tests that fail without its code, and why. */
  turned: z.array(failedTestSchema),
  /** Tests that passed as they were, and that the agent's code fails unless they are changed. */
  changed: z.array(z.string()),
  untested: z.array(untestedSchema),
  /** Hunks that there was no time for. Null where nothing was probed. */
  unprobed: z.number().nullable(),
  warnings: z.array(z.string()),
});
export type TrialOutcome = z.infer<typeof trialOutcomeSchema>;

/** Everything that decided one round. */
export const reviewSchema = z.object({
  at: z.number(),
  round: z.number(),
  /** The state of the files that was judged. Absent where the goal keeps no checkpoints. */
  checkpoint: z.string().optional(),
  checks: z.array(checkResultSchema),
  guard: inspectionSchema,
  /** Only a round that would complete its goal is tried. */
  trials: trialOutcomeSchema.optional(),
  /** Null with the auditor off. */
  audit: judgementSchema.nullable(),
  verification: judgementSchema.nullable(),
  /** After vetoes: what the loop acted on. */
  verdict: verdictSchema.shape.verdict,
  note: z.string(),
});
export type Review = z.infer<typeof reviewSchema>;
