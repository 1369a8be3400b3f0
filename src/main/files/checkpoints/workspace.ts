import type { Check, FirstRun } from '../../../shared/proof';
import type { Machine } from '../../system/shell';

/** The folder that a goal works in, and what must not change there. */
export interface Workspace extends Machine {
  goalId: string;
  directory: string;
  /** Nobody else works there. */
  isWorktree: boolean;
  /** The checkout that a worktree was made from. */
  madeFrom?: string;
  checks: Check[];
  protect: string[];
  /** A test file that is added in a protected place is left to a trial. */
  admitsNewTests?: boolean;
  /** A JUnit file that a check may write. */
  checkReport?: string | null;
  /** The baseline, where the tests that failed in it may go on failing. */
  knownFailures?: FirstRun[];
  /** Ids of the findings that the person accepted. */
  accepted: string[];
  /** Nothing is guarded any more, so nothing is to be left in the repository. */
  isComplete?: boolean;
}

/** What a checkpoint must hold even where git ignores it, or it lies behind a link. Paths start at the checkout's root. */
export interface Watch {
  covers(path: string): boolean;
  /** Each covered file is at or below one of these. The root is the empty string. */
  places: string[];
  /** Names of caches and build folders that no glob names. */
  skipped: string[];
}
