import { z } from 'zod';
import { reasonSchema, statusSchema } from './goal';
import { reviewSchema } from './proof';
import { spendSchema } from './usage';

export const promptCauseSchema = z.enum(['first', 'continue', 'resume', 'waited', 'compacted', 'recover']);
export type PromptCause = z.infer<typeof promptCauseSchema>;

const happeningSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('created'), objective: z.string() }),
  /** A `recover` prompt makes up for an error or a crash, and repeats the round's number. */
  z.object({ type: z.literal('prompted'), cause: promptCauseSchema }),
  z.object({ type: z.literal('reviewed'), review: reviewSchema, reply: z.string() }),
  z.object({ type: z.literal('waited'), until: z.number(), why: z.string() }),
  z.object({ type: z.literal('interrupted'), why: z.string() }),
  z.object({ type: z.literal('compacted') }),
  z.object({ type: z.literal('restarted') }),
  z.object({ type: z.literal('messaged'), text: z.string() }),
  /** `objective` is the new text, where that is among the changed `fields`. */
  z.object({ type: z.literal('edited'), fields: z.array(z.string()), objective: z.string().optional() }),
  z.object({ type: z.literal('accepted'), paths: z.array(z.string()) }),
  z.object({ type: z.literal('resumed') }),
  z.object({
    type: z.literal('settled'),
    status: statusSchema,
    reason: reasonSchema.nullable(),
    note: z.string(),
  }),
]);
export type Happening = z.infer<typeof happeningSchema>;

/** `round` and `spend` are the goal's running totals at that time. */
export const timelineEntrySchema = z.intersection(
  z.object({ at: z.number(), round: z.number(), spend: spendSchema }),
  happeningSchema,
);
export type TimelineEntry = z.infer<typeof timelineEntrySchema>;
