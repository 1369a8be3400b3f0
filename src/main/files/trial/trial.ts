import type { LeasedGit } from '../../git/runner';
import type { Job } from '../api';
import type { Store } from '../checkpoints/store';
import type { Workspace } from '../checkpoints/workspace';
import { Stage } from './stage';

export { TrialVoid } from './void';

/** A folder of its own in which the goal's checks can run on any tree, so that a failure or a kill touches nobody's files. */

export interface TrialRequest {
  /** What `HEAD` is there. Null where there is no commit, or no repository. */
  commit: string | null;
  /** In git's form. It may be in the goal's store alone. */
  tree: string;
  /** Files of the goal's folder that the trial must not have, unless the tree has them. */
  withheld: string[];
  signal: AbortSignal;
  /** Runs the goal's set-up command on each tree. It is needed where it builds the project, or installs a copy of it. */
  setUp?: 'always' | 'if-needed';
  /** No check will run, so it does not matter whose code one would find. */
  isForHooksOnly?: boolean;
}

export interface Trial {
  git: LeasedGit;
  /** What the goal's folder is there. */
  directory: string;
  /** Checks must run with this: its shell turns paths to the goal's folder into paths to the trial. */
  workspace: Workspace;
  /** The files that differ from the tree's, and that git does not ignore. */
  brought: Set<string>;
  /** Build output that the goal's folder has, and the trial has not. */
  unbuilt: string[];
  /** For a landing whose checks have passed here, so that its clean-up can tell what they make. */
  markPassed(): Promise<void>;
  /** Turns the folder into another tree. Of what the last run left, only dependencies and caches stay. */
  show(tree: string): Promise<void>;
}

/** Rejects with a `TrialVoid` where the checks would not run the tree's own code, and so does `show`. */
export async function withTrial<Result>(
  job: Job,
  store: Store,
  request: TrialRequest,
  work: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  const trial = await Stage.open(job, store, request);
  await trial.show(request.tree);
  return work(trial);
}
