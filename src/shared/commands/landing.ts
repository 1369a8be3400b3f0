import { z } from 'zod';
import type { Goal } from '../goal';
import type { ChangedFile } from '../proof';
import { command } from './define';
import { atRevision, byId } from './goals';

const MAX_MESSAGE_CHARS = 8000;

/** What landing would do now. */
export interface LandingPreview {
  /** The proposed commit message, or that of the last try. */
  message: string;
  /** The person's branch. Null where there is none. */
  into: string | null;
  /** The first few hundred of the `fileCount` files to commit, from the repository's root. */
  files: ChangedFile[];
  fileCount: number;
  /** Commits in the worktree that come along as they are. */
  commits: number;
  /** Files that hold the person's uncommitted work too. They land only `withMyEdits`. */
  mixed: string[];
  /** Why it cannot land now, apart from `mixed`. */
  problem: string | null;
  warnings: string[];
  /** Where a pull request would go, or why there can be none. */
  pullRequest: { remote: string; branch: string } | { problem: string };
  isRunning: boolean;
}

const landOptionsSchema = z.object({
  message: z
    .string()
    .trim()
    .min(1, 'The commit message is empty.')
    .max(MAX_MESSAGE_CHARS, 'The commit message is over 8,000 characters.')
    .refine((text) => !text.includes('\0'), 'The commit message is not text.')
    .optional(),
  /** Pushes and opens a pull request, instead of merging. */
  pr: z.boolean().default(false),
  /** Keeps the worktree. */
  keep: z.boolean().default(false),
  withMyEdits: z.boolean().default(false),
  /** False skips the checks on the merged result. */
  checks: z.boolean().default(true),
});
export type LandOptions = z.output<typeof landOptionsSchema>;

export const landingCommands = {
  previewLanding: command<LandingPreview>('person')(byId),
  /** Answers once it has landed. The same request twice is one landing, and a landed goal is returned as it is. */
  landGoal: command<Goal>('person')(atRevision.extend(landOptionsSchema.shape)),
  /** Has the agent resolve what the last landing failed on. */
  resolveLanding: command<Goal>('person')(atRevision),
  /** What changed and why, how it was proven and what is open, as one screen of Markdown. */
  getPullRequestReport: command<string>('person')(byId),
};
