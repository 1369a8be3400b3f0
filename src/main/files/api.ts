import type { Checkpoint } from '../../shared/checkpoint';
import type { LandingPreview, ProposedText } from '../../shared/commands/landing';
import type { LandOptions } from '../../shared/landing';
import type { FailedLanding, LandingText } from '../goals/files/landing-record';
import type { LandingAt } from '../goals/files/operation-state';
import type { GoalRecord, StoredWorktree } from '../goals/record/record';
import type { FileAccess } from '../opencode/link';
import type { Material } from './landing/material';
import type { Lease } from './lease';

/** The steps that the loop takes on a goal's repository. Each first looks at what git has, so it can run again after a kill. */
export interface Files {
  /**
   * A goal whose store is in the data folder has its files on this machine, so they need no OpenCode.
   * It calls `upgrade`, so read the goal anew afterwards.
   */
  accessTo(goal: GoalRecord): Promise<FileAccess>;
  /** Converts checkpoints that an earlier release stored. Nothing can read them before. */
  upgrade(goal: GoalRecord, access: FileAccess): Promise<void>;
  landing: LandingSteps;
  worktrees: WorktreeSteps;
}

/** A goal, its machine and its lease, for one step. */
export interface Job {
  goal: GoalRecord;
  access: FileAccess;
  lease: Lease;
}

export interface Preparation {
  signal: AbortSignal;
  /** Nobody is there to see what is pushed. */
  isAlone?: boolean | undefined;
  onStep: (name: 'merge' | 'check') => void;
  /** A hook has rewritten the goal's files in its folder. */
  onRewritten: (checkpoints: Checkpoint[]) => void;
}

export interface TextRequest {
  key: string;
  needsDescription: boolean;
  material(): Promise<Material>;
}

/** Resolves to the stored text for that key, or else to a new one. A failure of the model is part of it. */
export type WriteText = (goalId: string, request: TextRequest) => Promise<LandingText>;

export type Pushing = FailedLanding['pr'];

export interface Merged {
  conflicts: string[];
  /** Another merge has to follow. */
  isPartial: boolean;
}

/** They reject with a `Refusal` where a landing cannot begin, and with a `LandingFailed` where it fails. */
export interface LandingSteps {
  /** Changes nothing. */
  preview(
    goal: GoalRecord,
    access: FileAccess,
    options: LandOptions,
  ): Promise<Omit<LandingPreview, 'isRunning'>>;
  draft(goal: GoalRecord, access: FileAccess, options: LandOptions): Promise<ProposedText>;
  /** Makes the commit and tries it. No ref moves. */
  prepare(
    job: Job,
    options: LandOptions,
    preparation: Preparation,
  ): Promise<LandingAt<'move' | 'push' | 'clean'>>;
  /** Resolves to notes for the person. A `FileFailure` is one that passes, with the branch moved or not. */
  move(job: Job, step: LandingAt<'move'>, options: LandOptions): Promise<string[]>;
  /** Resolves to the address of the pull request, where the remote can have one. */
  push(job: Job, step: LandingAt<'push'>, options: LandOptions): Promise<string | null>;
  /** Takes pushed work out of the person's folder. Resolves to why it stays, if it does. */
  takeOut(job: Job, step: LandingAt<'clean'>): Promise<string | null>;
  putBack(job: Job): Promise<void>;
  /** Commits the goal's change in its worktree, so that a merge can follow. */
  commitInWorktree(job: Job): Promise<void>;
  /** Merges the person's branch into the worktree, or with `pr` what the remote has. */
  mergeIntoWorktree(job: Job, pr: Pushing): Promise<Merged>;
}

export interface Remade {
  worktree: StoredWorktree;
  warnings: string[];
}

export interface WorktreeSteps {
  /** Moves a new worktree on to the result of the goal that it follows. */
  follow(job: Job, first: GoalRecord): Promise<StoredWorktree>;
  /** Makes a worktree that is gone again, in the same place and with the goal's work. */
  remake(job: Job, signal: AbortSignal): Promise<Remade>;
  /** What the worktree holds that is nowhere else, as a sentence. Null where it may go. With `landed`, that work is elsewhere. */
  whyKept(job: Job, landed: LandingAt<'clean'> | null): Promise<string | null>;
  /** Removes it, whatever it holds. Resolves to a sentence on each branch that stays. A failure leaves it whole or gone. */
  remove(job: Job, landed: LandingAt<'clean'> | null): Promise<string[]>;
}
