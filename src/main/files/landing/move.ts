import { listPaths } from '../../../shared/undo';
import { filteredAway } from '../../git/filters';
import { contains, exists, tipOf, treeOf } from '../../git/history';
import { pathspecOf } from '../../git/paths';
import { Git, type LeasedGit } from '../../git/runner';
import { headOf, statusOf } from '../../git/status';
import { emptyTree, isSame, type Edit } from '../../git/trees';
import { fastForward, moveBranch, runHook } from '../../git/writing';
import { checkoutOf } from '../../goals/files/lease';
import type { LandingAt } from '../../goals/files/operation-state';
import { foldersHolding, liesIn } from '../../system/file-system/names';
import { fileSystemOf } from '../../system/file-system';
import { FileFailure } from '../../system/file-system/api';
import type { Job } from '../api';
import type { Checkpoints } from '../checkpoints';
import { catchUp } from './catch-up';
import type { Choices } from './choices';
import { LandingFailed } from './failure';
import { mayBePrivate } from './private-files';
import { gitIn, readSource, type Source } from './source';

/** The one step that changes the person's branch, index and files. Nothing interrupts it. */

export async function move(
  checkpoints: Checkpoints,
  job: Job,
  step: LandingAt<'move'>,
  choices: Choices,
): Promise<string[]> {
  try {
    await moveOnce(checkpoints, job, step, choices);
    return [];
  } catch (error) {
    if (!(error instanceof FileFailure) || error.isDiskFull) throw error;
    return afterFailure(job, step, error);
  }
}

/** The landing holds the checkout and refuses every command, so it waits only for a cause that passes. */
async function afterFailure(
  job: Job,
  { branch, commit }: LandingAt<'move'>,
  failure: FileFailure,
): Promise<string[]> {
  const git = new Git(job.access, { cwd: checkoutOf(job.goal) });
  const hasMoved = await isOnBranch(git, branch, commit).catch((error: unknown) => {
    if (!(error instanceof FileFailure)) throw error;
    const why = `Git cannot tell whether ${branch} has the work. Land again once it can, which commits nothing twice.`;
    throw new LandingFailed('other', why, error.message);
  });
  if (!hasMoved) throw new LandingFailed('other', `Git could not move ${branch}.`, failure.message);
  if (job.goal.worktree) return [];
  // The lock may be gone again by now.
  if (failure.message.includes("index.lock': File exists")) throw failure;
  return [
    `Git's index could not be brought up to the commit, so your next commit could take the work out again. "git reset" mends that, and unstages your own work. ${failure.message}.`,
  ];
}

async function isOnBranch(git: Git, branch: string, commit: string): Promise<boolean> {
  const tip = await tipOf(git, branch);
  return tip !== null && (await exists(git, commit)) && contains(git, tip, commit);
}

/** Its path, while another git holds it or a dead one has left it. */
async function indexLockOf(git: Git): Promise<string | null> {
  const lock = `${await git.line(['rev-parse', '--path-format=absolute', '--git-path', 'index'])}.lock`;
  return (await fileSystemOf(git.machine).stat([lock]))[0] ? lock : null;
}

async function moveOnce(
  checkpoints: Checkpoints,
  job: Job,
  step: LandingAt<'move'>,
  choices: Choices,
): Promise<void> {
  const { branch, commit, from } = step;
  const source = await readSource(checkpoints, job.goal, job.access);
  const git = gitIn(job, source.store, source.git.place.cwd);
  const [checkout, tip] = await Promise.all([headOf(source.git), tipOf(source.git, branch)]);
  const hasMoved = tip !== null && (await contains(git, tip, commit));
  if (!hasMoved && (checkout.branch !== branch || tip !== from))
    throw new LandingFailed(
      'other',
      `${branch} moved, or you left it, before the work could land. Land again.`,
    );
  const base = from ? await treeOf(source.git, from) : emptyTree(commit);
  const edits = await source.store.editsBetween(base, await treeOf(source.git, commit), source.git);

  if (!job.goal.worktree) {
    const lock = !hasMoved && (await indexLockOf(git));
    if (lock)
      throw new LandingFailed(
        'other',
        `Another git is at work in your folder. Land again once it has ended. If there is none, delete ${lock} first.`,
      );
    if (!hasMoved)
      await moveBranch(git, branch, from, commit, 'commit: landed by Goalkeeper').catch((error: Error) => {
        throw new LandingFailed('other', `Git could not move ${branch}.`, error.message);
      });
    if (!hasMoved || (checkout.branch === branch && tip === commit))
      await catchUp(git, source, edits, step, choices);
  } else if (!hasMoved) {
    await requireMovable(job, source, git, edits);
    const result = await fastForward(git, commit);
    if (result.exitCode !== 0)
      throw new LandingFailed('other', `Git could not move ${branch}.`, git.causeOf(result));
    await keepOnDisk(git, source, step, edits);
  }
  if (!hasMoved) await runHook(git, 'post-commit');
}

/** A private file that the landing takes off the branch may be the person's only copy. */
async function keepOnDisk(
  git: LeasedGit,
  source: Source,
  { from, leftOut }: LandingAt<'move'>,
  edits: Edit[],
): Promise<void> {
  const isLeftOut = new Set(leftOut);
  const paths = edits.flatMap(({ path, before, after }) =>
    !after && isLeftOut.has(path) && mayBePrivate(source, path, before) ? pathspecOf(path) : [],
  );
  if (paths.length > 0) await git.run(['restore', `--source=${from}`, '--worktree', '--', ...paths]);
}

/** Work from a worktree overwrites files in the person's checkout, so none of those may hold anything of theirs. */
export async function requireMovable(job: Job, source: Source, git: Git, edits: Edit[]): Promise<void> {
  if (!job.goal.worktree) return;
  const checkout = await statusOf(git);
  const untracked = new Set(checkout.untracked);
  // Git deletes a newly staged file without a word where a folder takes its name, or a file its folder's.
  const added = [...checkout.dirty].flatMap(([path, { inIndex }]) => (inIndex ? path : []));
  const [folders, staged] = [new Set(foldersHolding(added)), new Set(added.map((path) => `${path}/`))];
  const dirty = edits.filter(({ path, after }) => {
    const file = checkout.dirty.get(path);
    if (after && (folders.has(`${path}/`) || liesIn(staged, path))) return true;
    return untracked.has(path) || (file && (file.isUnstaged || !isSame(file.inIndex, after)));
  });
  const committed = new Map(edits.map(({ path, before }) => [path, before]));
  const shared = dirty.length > 0 ? dirty.map(({ path }) => path) : await filteredAway(source.git, committed);
  if (shared.length === 0) return;
  const remedy =
    dirty.length > 0
      ? 'Commit or stash that, then land.'
      : 'A filter hides it from git. Save a copy and check the file out anew, then land.';
  throw new LandingFailed(
    'other',
    `The goal changed ${listPaths(shared)}, where ${source.git.place.cwd} has uncommitted work. ${remedy}`,
  );
}
