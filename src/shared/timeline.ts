import { z } from 'zod';
import { undoSchema } from './checkpoint';
import { causeSchema, evidenceSchema, reasonSchema, statusSchema } from './goal';
import { landedSchema } from './landing';
import { reviewSchema } from './proof';
import { spendSchema } from './usage';

export const promptCauseSchema = z.enum(['first', 'continue', 'resume', 'waited', 'compacted', 'recover']);
export type PromptCause = z.infer<typeof promptCauseSchema>;

const timelineEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('created'), objective: z.string() }),
  /** A `recover` prompt makes up for an error or a crash, and repeats the round's number. */
  z.object({ type: z.literal('prompted'), cause: promptCauseSchema }),
  z.object({ type: z.literal('reviewed'), review: reviewSchema, reply: z.string() }),
  z.object({ type: z.literal('waited'), until: z.number(), why: z.string() }),
  z.object({ type: z.literal('interrupted'), why: z.string() }),
  z.object({ type: z.literal('compacted') }),
  z.object({ type: z.literal('restarted') }),
  /** A `kept` message gets no reply of its own. It goes with the next round. */
  z.object({ type: z.literal('messaged'), text: z.string(), kept: z.boolean().optional() }),
  /** `objective` is the new text, where that is among the changed `fields`. */
  z.object({
    type: z.literal('edited'),
    fields: z.array(z.string()),
    objective: z.string().optional(),
    /** It took the last budget away, so the default holds. */
    defaultBudget: z.boolean().optional(),
  }),
  /** `tests` are those that failed before any work. */
  z.object({
    type: z.literal('accepted'),
    paths: z.array(z.string()),
    tests: z.array(z.string()).optional(),
  }),
  z.object({ type: z.literal('resumed') }),
  /** What the person did with a permission or a question. `text` is their answer or their reason. */
  z.object({
    type: z.literal('answered'),
    request: z.string(),
    answer: z.enum(['allowed', 'always', 'replied', 'rejected']),
    text: z.string(),
  }),
  /** An obstacle that Goalkeeper got past alone. */
  z.object({ type: z.literal('handled'), text: z.string() }),
  /** The goal goes on with another model, or in another session. */
  z.object({ type: z.literal('attempted'), sessionId: z.string(), model: z.string(), why: z.string() }),
  landedSchema.omit({ at: true }).extend({ type: z.literal('landed') }),
  z.object({ type: z.literal('reopened'), feedback: z.string() }),
  /** `paths` are the first of the `count` files that it changed. */
  z.object({ type: z.literal('undone'), undo: undoSchema, paths: z.array(z.string()), count: z.number() }),
  z.object({
    type: z.literal('settled'),
    status: statusSchema,
    reason: reasonSchema.nullable(),
    cause: causeSchema.nullable().optional(),
    evidence: evidenceSchema.optional(),
    note: z.string(),
  }),
]);
export type TimelineEvent = z.infer<typeof timelineEventSchema>;

/** `round` and `spend` are the goal's running totals at that time. */
export const totalsSchema = z.object({ at: z.number(), round: z.number(), spend: spendSchema });

export const timelineEntrySchema = z.intersection(totalsSchema, timelineEventSchema);
export type TimelineEntry = z.infer<typeof timelineEntrySchema>;
