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

const authorSchema = z.enum([
  ...(['start', 'agent', 'check', 'person'] as const),
  // In the person's own folder, while none of the agent's tools could have written it.
  'unsure',
  // Commits that were merged or pulled, and files that were there before git showed them.
  'elsewhere',
  // Goalkeeper took out a metric's try, or left conflicts for the agent to resolve.
  ...(['discard', 'merge'] as const),
]);
export type Author = z.infer<typeof authorSchema>;

/** A state of the goal's files, and who made the change that led to it. */
export const checkpointSchema = z.object({
  /** The bytes on the disk, as a tree in the goal's private store. */
  tree: z.string(),
  /** What git would commit of them, where that is another tree. */
  gitTree: z.string().optional(),
  by: authorSchema,
  round: z.number(),
  at: z.number(),
  /** When the files were read, by their own machine's clock. */
  readAt: z.number().optional(),
  /** When the person handed the files over unchanged, if they did since the checkpoint before. */
  personsUntil: z.number().optional(),
  /** `merging` is the other side of a merge under way. */
  head: z
    .object({ commit: z.string().nullable(), branch: z.string().nullable(), merging: z.string().optional() })
    .optional(),
  /** Those that the agent made since the checkpoint before. */
  commits: z.array(z.string()).optional(),
  /** Two trees: what commits from elsewhere changed in files that were changed here too. */
  merged: z.object({ from: z.string(), to: z.string() }).optional(),
  /** Work from elsewhere that is in the files without its commits, as pairs of those. It holds until a later one is set. */
  squashed: z.array(z.object({ from: z.string(), to: z.string() })).optional(),
  /** Set where the person made the change with a command, and not by hand. */
  undo: undoSchema.optional(),
  /** With `undo`: names the goal's change before and after it. */
  work: z.object({ before: z.string(), after: z.string() }).optional(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

export const historySchema = z.object({
  /** Where the trees are kept. Only the checkpoint store reads it. */
  store: z.record(z.string(), z.unknown()),
  /** Oldest first. It begins with the start. */
  checkpoints: z.array(checkpointSchema).min(1),
  /** Where the first rounds have no checkpoint of their own: the last round that is among them. */
  mergedRounds: z.number().optional(),
});
export type History = z.infer<typeof historySchema>;

export interface FileDiff extends ChangedFile {
  added: number;
  removed: number;
  /** Equal for the same change to the same file. */
  version: string;
  /** A unified diff with secrets masked. Empty where `omitted` says why. */
  patch: string;
  omitted: 'binary' | 'secret' | 'too-large' | null;
}

/** As data URLs. Null for a side that is missing, no picture, secret or over 5 MB. */
export type Pictures = Record<'before' | 'after', string | null>;

/** The whole text of a changed file, with secrets masked. */
export interface FileVersions {
  before: string;
  after: string;
}
