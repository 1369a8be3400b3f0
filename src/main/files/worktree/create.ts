import { posix } from 'node:path';
import { Refusal } from '../../../shared/errors';
import { resolve, tipOf } from '../../git/history';
import { Git, GitFailure } from '../../git/runner';
import { branchOf, layoutOf } from '../../git/status';
import { addWorktree, deleteBranch, deleteWorktree } from '../../git/writing';
import type { StoredWorktree } from '../../goals/record/record';
import type { FileAccess } from '../../opencode/link';
import type { DataFolder } from '../../storage/data-folder';
import { Lease } from '../lease';
import type { Redact } from '../../system/redact';
import { branchName } from './branch-name';
import { filesToCarry, whatIsLacking, type Checkout } from './carried';
import { cloneSubmodules, copyFiles } from './furnish';
import { removeWorktree } from './remove';

export interface WorktreeRequest {
  goalId: string;
  title: string;
  /** An uncommitted plan file that it names comes along. */
  objective: string;
  directory: string;
  setup?: string | null | undefined;
  /** Ignored files to bring along: globs from `directory`, or with a leading `/` from the repository's root. */
  copy?: string[] | undefined;
  /** By default, the checkout's last commit. */
  startPoint?: string | undefined;
  /** Knows the keys of the login shell, which this process may lack. */
  redact?: Redact;
  link: FileAccess;
  folder: DataFolder;
}

export interface NewWorktree {
  worktree: StoredWorktree;
  directory: string;
  warnings: string[];
  /** For a start that fails afterwards. */
  remove(): Promise<unknown>;
}

/**
 * Asked again for the same goal, it returns the same worktree.
 * The goal does not exist yet, and nobody else can know the folder, so the lease on it is the start's own.
 */
export async function createWorktree(request: WorktreeRequest): Promise<NewWorktree> {
  const { goalId, title, objective, directory, copy = [], link, folder } = request;
  const checkout = await locateCheckout(link, directory);
  const { repository, subfolder } = checkout;
  const branch = await branchName(title, goalId, request.redact);
  // The data folder is of no use to a server on another machine.
  const place = link.remote ? `${repository}.worktrees/${goalId}` : folder.path('worktrees', goalId);
  const git = new Lease(link, [place]).git({ cwd: repository });
  const carried = await filesToCarry(git, checkout, objective, copy);
  try {
    if (!(await link.folderExists(place)))
      await addWorktree(git, place, request.startPoint ?? 'HEAD', branch).catch((error: unknown) => {
        if (!(error instanceof GitFailure)) throw error;
        throw new Refusal(
          'invalid',
          `The worktree could not be made. If a post-checkout hook failed, fix that first. ${error.message}`,
        );
      });
    const [path = '', baseCommit = ''] = await git
      .with({ cwd: place })
      .lines(['rev-parse', '--show-toplevel', 'HEAD']);
    const workingDirectory = posix.join(path, subfolder);
    if (!(await link.folderExists(workingDirectory)))
      throw new Refusal(
        'invalid',
        `Nothing in ${directory} is committed, so a worktree lacks it. Commit it first.`,
      );
    const setup = request.setup?.trim() || null;
    const from = (await branchOf(git)) ?? undefined;
    const worktree = { branch, path, repository, baseCommit, setup, carried, from };
    const submodules = await cloneSubmodules(git, git.with({ cwd: path }));
    const copied = await copyFiles(git, git.with({ cwd: path }), carried);
    const warnings = await whatIsLacking(git, checkout, {
      submodules,
      copied,
      copy,
      hasSetup: setup !== null,
    });
    return { worktree, directory: workingDirectory, warnings, remove: () => removeWorktree(git, worktree) };
  } catch (error) {
    // Git keeps the folder and the branch where only a hook failed.
    await deleteWorktree(git, place);
    if (await tipOf(git, branch)) await deleteBranch(git, branch);
    throw error;
  }
}

/** Null where no worktree can be made. */
export async function findCheckout(link: FileAccess, directory: string): Promise<Checkout | null> {
  const git = new Git(link, { cwd: directory });
  const layout = await layoutOf(git);
  if (!layout || !(await resolve(git, 'HEAD'))) return null;
  return { repository: layout.top, subfolder: layout.prefix.replace(/\/$/, '') };
}

export async function locateCheckout(link: FileAccess, directory: string): Promise<Checkout> {
  const checkout = await findCheckout(link, directory);
  if (checkout) return checkout;
  throw new Refusal(
    'invalid',
    `A worktree needs a git repository with at least one commit, which ${directory} is not in.`,
  );
}
