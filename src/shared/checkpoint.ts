import { z } from 'zod';
import type { ChangedFile } from './proof';

/** A state of the goal's files, and who made the change that led to it. */
export const checkpointSchema = z.object({
  /** A git tree in the goal's private store. */
  tree: z.string(),
  /** `discard`: a metric goal undid a try. */
  by: z.enum(['start', 'agent', 'check', 'person', 'discard']),
  round: z.number(),
  at: z.number(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

export const historySchema = z.object({
  /** Where the trees are kept. Only the checkpoint store reads it. */
  store: z.record(z.string(), z.unknown()),
  /** Oldest first. It begins with the start, and neighbours always differ. */
  checkpoints: z.array(checkpointSchema).min(1),
});
export type History = z.infer<typeof historySchema>;

export interface FileDiff extends ChangedFile {
  added: number;
  removed: number;
  /** A unified diff with secrets masked. Empty where `omitted` says why. */
  patch: string;
  omitted: 'binary' | 'secret' | 'too-large' | null;
}
