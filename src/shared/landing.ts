import { z } from 'zod';

export const landingStepSchema = z.enum(['commit', 'merge', 'check', 'move', 'push', 'clean']);
export type LandingStep = z.infer<typeof landingStepSchema>;

export const landingFailureSchema = z.object({
  /** The agent can be asked to resolve any but `other`. */
  kind: z.enum(['conflict', 'check', 'hook', 'other']),
  why: z.string(),
  /** What the check or hook printed. */
  output: z.string(),
});
export type LandingFailure = z.infer<typeof landingFailureSchema>;

/** A landing that has begun and not succeeded. Without a `failure` it is under way, or was cut off. */
export const landingSchema = z.object({ step: landingStepSchema, failure: landingFailureSchema.nullable() });

export const landedSchema = z.object({
  commit: z.string(),
  /** The branch that holds the commit. */
  branch: z.string(),
  pullRequest: z.string().nullable(),
  /** What was left out or left standing, and why. */
  notes: z.array(z.string()),
  at: z.number(),
});
export type Landed = z.infer<typeof landedSchema>;
