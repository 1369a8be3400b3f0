import { posix } from 'node:path';
import { Refusal } from '../../../shared/errors';
import { branchesWith, contains, exists, tipOf } from '../../git/history';
import type { LeasedGit } from '../../git/runner';
import { isCheckedOut, statusOf } from '../../git/status';
import { addWorktree, deleteBranch, deleteWorktree } from '../../git/writing';
import type { GoalRecord, StoredWorktree } from '../../goals/record/record';
import { fileSystemOf } from '../../system/file-system';
import { foldersHolding } from '../../system/file-system/names';
import type { Job, Remade } from '../api';
import type { Checkpoints } from '../checkpoints';
import { workspaceOf } from '../workspace';
import { cloneSubmodules, copyFiles } from './furnish';
import { keepDetachedHead } from './remove';

/** Makes a worktree that is gone again, in the same place and with the goal's work, so that its session can go on. */
export async function remakeWorktree(
  checkpoints: Checkpoints,
  git: LeasedGit,
  job: Job,
  signal: AbortSignal,
): Promise<Remade> {
  const { goal, access, lease } = job;
  const { worktree } = goal;
  if (!worktree) throw new Error('The goal has no worktree.');
  const { path, carried = [] } = worktree;
  const { history } = goal.files;
  await requireRoom(git, path);
  const { start, holdsWork, isMerged } = await startOf(git, goal, worktree);
  // Git may still have a record of a folder that was deleted by hand.
  const saved = await keepDetachedHead(git, worktree, (commit) => contains(git, start, commit));
  await deleteWorktree(git, path);
  const { branch, isNew, ahead } = await freeBranch(git, worktree.branch, start);

  let placed: string[] = [];
  try {
    await addWorktree(git, path, start, branch);
    await cloneSubmodules(git, git.with({ cwd: path }));
    placed = await copyFiles(git, git.with({ cwd: path }), carried);
    if (history) {
      const workspace = workspaceOf(goal, access);
      // Its marker went with the old worktree.
      await checkpoints.unmark(workspace, history);
      const last = history.checkpoints.at(-1);
      if (!holdsWork && last) {
        const stamp = { round: last.round, at: last.at };
        const fresh = await checkpoints.take(
          workspace,
          history,
          { by: 'person', writes: null, ...stamp },
          signal,
        );
        const present = { ...history, checkpoints: [...history.checkpoints, ...fresh.checkpoints] };
        const { failure, files } = await checkpoints.rewrite(
          lease,
          workspace,
          present,
          await checkpoints.storable(workspace, present, last.tree),
          stamp,
        );
        const { prefix } = checkpoints.open(workspace, history).info;
        placed = placed.concat(files.map((file) => posix.join(prefix, file.path)));
        if (failure) throw failure;
      }
    }
  } catch (error) {
    if (await holdsMore(git, path, placed)) throw error;
    await deleteWorktree(git, path);
    if (isNew && (await tipOf(git, branch)) && (await branchesWith(git, start)).length > 1)
      await deleteBranch(git, branch);
    throw error;
  }
  return {
    worktree: { ...worktree, branch, baseCommit: isMerged ? start : worktree.baseCommit },
    // A branch that was squashed into the person's only looks ahead.
    warnings: [...saved, ...(isMerged ? [] : ahead)].map(
      (name) => `The worktree was made again without some commits of the branch ${name}. They stay there.`,
    ),
  };
}

/** Whether a half-made worktree has a file beyond its commit's and those `placed` there. The person may have saved it meanwhile. */
async function holdsMore(git: LeasedGit, path: string, placed: string[]): Promise<boolean> {
  if (!(await fileSystemOf(git.machine).stat([`${path}/.git`]))[0]) return false;
  const known = new Set([...placed, ...foldersHolding(placed)]);
  const { dirty, untracked, ignored } = await statusOf(git.with({ cwd: path }));
  return [...dirty.keys(), ...untracked, ...ignored].some((each) => !known.has(each));
}

/** Passes over each branch that is checked out, or is `ahead`: it has commits that `start` lacks. */
async function freeBranch(
  git: LeasedGit,
  name: string,
  start: string,
): Promise<{ branch: string; isNew: boolean; ahead: string[] }> {
  const ahead: string[] = [];
  for (let branch = name; ; branch += `-${start.slice(0, 7)}`) {
    const tip = await tipOf(git, branch);
    if (tip && !(await contains(git, start, tip))) ahead.push(branch);
    else if (!tip || !(await isCheckedOut(git, branch))) return { branch, isNew: !tip, ahead };
  }
}

/** Not even what a kill left of an earlier try is deleted, since the person may have worked in it since. */
async function requireRoom({ machine }: LeasedGit, path: string): Promise<void> {
  const files = fileSystemOf(machine);
  const [found] = await files.stat([path]);
  if (found && (found.kind !== 'folder' || (await files.names(path)).length > 0))
    throw new Refusal(
      'conflict',
      `${path} is in the way. Take out what you want to keep, delete it, then resume`,
    );
}

/** From the person's branch if the work has landed there and is as it landed, and otherwise from the last checkpoint's commit. */
async function startOf(
  git: LeasedGit,
  goal: GoalRecord,
  worktree: StoredWorktree,
): Promise<{ start: string; holdsWork: boolean; isMerged: boolean }> {
  const landing = goal.landings.at(-1);
  const checkpoints = goal.files.history?.checkpoints ?? [];
  if (landing && landing.checkpointCount >= checkpoints.length && (await exists(git, landing.commit))) {
    const theirs = await git.line(['rev-parse', 'HEAD']);
    const isMerged = await contains(git, theirs, landing.commit);
    return { start: isMerged ? theirs : landing.commit, holdsWork: true, isMerged };
  }
  const stood = checkpoints.at(-1)?.head?.commit;
  const own = stood && (await exists(git, stood)) ? stood : await tipOf(git, worktree.branch);
  return { start: own ?? worktree.baseCommit, holdsWork: false, isMerged: false };
}
