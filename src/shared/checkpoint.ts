import { z } from 'zod';
import type { ChangedFile } from './proof';

const round = z.number().int().min(0);

/** `revert` takes out one round, `restore` goes back to the end of one, and `undo` takes back the last of either. */
export const undoSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('revert'), round }),
  z.object({ kind: z.literal('restore'), round }),
  z.object({ kind: z.literal('undo') }),
]);
export type Undo = z.infer<typeof undoSchema>;

/** A state of the goal's files, and who made the change that led to it. */
export const checkpointSchema = z.object({
  /** A git tree in the goal's private store. */
  tree: z.string(),
  /** `discard`: a metric goal undid a try. */
  by: z.enum(['start', 'agent', 'check', 'person', 'discard']),
  round: z.number(),
  at: z.number(),
  /** Set where the person made the change with a command, and not by hand. */
  undo: undoSchema.optional(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

export const historySchema = z.object({
  /** Where the trees are kept. Only the checkpoint store reads it. */
  store: z.record(z.string(), z.unknown()),
  /** Oldest first. It begins with the start, and neighbours always differ. */
  checkpoints: z.array(checkpointSchema).min(1),
  /** An undo that is decided, but whose files may not all be written yet: from the tree `before` to `target`. */
  undoing: z.object({ undo: undoSchema, before: z.string(), target: z.string() }).optional(),
});
export type History = z.infer<typeof historySchema>;

export interface FileDiff extends ChangedFile {
  added: number;
  removed: number;
  /** A unified diff with secrets masked. Empty where `omitted` says why. */
  patch: string;
  omitted: 'binary' | 'secret' | 'too-large' | null;
}
