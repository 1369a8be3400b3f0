import { z } from 'zod';
import { landedSchema, landingFailureSchema, landingStepSchema } from '../../../shared/landing';

/** A landing that succeeded. */
export const storedLandingSchema = landedSchema.extend({
  /** How much the goal had then of each. More feedback is a reopening. */
  feedbackCount: z.number(),
  checkpointCount: z.number(),
  /** The goal's files that it did not hold, from the root of the checkout. */
  leftOut: z.array(z.string()),
  /** The branch had the work already, so `commit` may be anybody's. */
  isEmpty: z.literal(true).optional(),
});
export type StoredLanding = z.infer<typeof storedLandingSchema>;

export const failedLandingSchema = z.object({
  step: landingStepSchema,
  failure: landingFailureSchema,
  /** As the person typed them. They are proposed until the goal lands. */
  message: z.string().optional(),
  description: z.string().optional(),
  /** Set where it was to be pushed. */
  pr: z.object({ base: z.string().optional() }).optional(),
  /** Trying again later may help. */
  mayPass: z.boolean().optional(),
  /** Whatever the person does to the goal afterwards voids it. */
  revision: z.number(),
});
export type FailedLanding = z.infer<typeof failedLandingSchema>;

/** What a model drafted for the work that `key` names. */
export const landingTextSchema = z.object({
  key: z.string(),
  /** Null where there is a `failure`. */
  message: z.string().nullable(),
  description: z.string(),
  failure: z.string().nullable(),
});
export type LandingText = z.infer<typeof landingTextSchema>;
