import { listPaths } from '../../../shared/undo';
import { hashFiles, mergeVersions } from '../../git/blobs';
import { filteredAway } from '../../git/filters';
import { contains, exists, tipOf, treeOf } from '../../git/history';
import { Git, type LeasedGit } from '../../git/runner';
import { headOf, statusOf, unmergedIn } from '../../git/status';
import {
  diffIndex,
  emptyTree,
  isPlainFile,
  isSame,
  setEntries,
  type Edit,
  type Placed,
} from '../../git/trees';
import { fastForward, moveBranch, runHook } from '../../git/writing';
import { checkoutOf } from '../../goals/files/lease';
import type { LandingAt } from '../../goals/files/operation-state';
import { fileSystemOf } from '../../system/file-system';
import { FileFailure } from '../../system/file-system/api';
import { joinFields } from '../../system/file-system/names';
import type { Job } from '../api';
import type { Checkpoints } from '../checkpoints';
import { treeIn } from '../checkpoints/store';
import { matcherOf, type Choices } from './choices';
import { LandingFailed } from './failure';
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
  }
  if (!hasMoved) await runHook(git, 'post-commit');
}

/** Work from a worktree overwrites files in the person's checkout, so none of those may hold anything of theirs. */
export async function requireMovable(job: Job, source: Source, git: Git, edits: Edit[]): Promise<void> {
  if (!job.goal.worktree) return;
  const checkout = await statusOf(git);
  const untracked = new Set(checkout.untracked);
  const dirty = edits.filter(({ path, after }) => {
    const file = checkout.dirty.get(path);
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

/** Brings the index up to the new commit, around what the person has staged. The files have the work already, unless it was stashed. */
async function catchUp(
  git: LeasedGit,
  source: Source,
  edits: Edit[],
  { from, commit, leftOut }: LandingAt<'move'>,
  choices: Choices,
): Promise<void> {
  const { store, change, last, now } = source;
  const [differences, conflicts] = await Promise.all([
    diffIndex(source.git, from ?? emptyTree(commit)),
    unmergedIn(source.git),
  ]);
  const [isStaged, isUnmerged] = [new Set(differences.map(({ path }) => path)), new Set(conflicts)];
  const entries: Placed[] = edits.filter(({ path }) => !isStaged.has(path));
  const landed = new Map(
    edits.filter(({ path }) => isStaged.has(path)).map(({ path, after }) => [path, after]),
  );
  const [isLeftOut, isNamed] = [new Set(leftOut), matcherOf(source, choices.with)];
  for (const { path, before: base, after: inIndex } of differences) {
    const inHead = landed.get(path);
    if (isUnmerged.has(path) || (inHead !== undefined && isSame(inHead, inIndex))) continue;
    const staged = change.git.when(path, inIndex);
    const isGoals =
      staged?.agent && !staged.isUnsure && !isLeftOut.has(path) && isSame(staged.base, staged.first);
    if (inHead !== undefined) {
      // What is staged of an earlier round gives way to the result.
      const versions = { base: isGoals ? inIndex : base, ours: inIndex, theirs: inHead };
      // So do staged lines that the person has edited since, where those edits landed too.
      const favoured = choices.withMyEdits || isNamed(path) ? 'theirs' : 'ours';
      entries.push({ path, after: (await mergeVersions(git, store.info.path, versions, favoured)) ?? null });
    } else if (isGoals && !isSame(inIndex, change.git.tracks.get(path)?.now))
      entries.push({ path, after: base });
  }
  await setEntries(git, entries, commit);

  const gone = new Map(
    (await store.editsBetween(treeIn('git', last), treeIn('git', now))).map(({ path, after }) => [
      path,
      after,
    ]),
  );
  const owed = edits.filter(
    ({ path, before: was }) => !isLeftOut.has(path) && gone.has(path) && isSame(gone.get(path), was),
  );
  const safe = await holdingNoMore(git, source, owed);
  await store.files.remove(safe.flatMap(({ path, after }) => (after ? [] : store.full(path))));
  for (const isThere of [true, false]) {
    const paths = safe.flatMap(({ path, before: was, after }) =>
      after && (was !== null) === isThere ? path : [],
    );
    if (paths.length > 0)
      await git.run(['checkout-index', '-z', '--stdin', ...(isThere ? ['--force'] : [])], {
        input: joinFields(paths),
        answers: [1],
      });
  }
  if (entries.length > 0) await git.run(['update-index', '-q', '--refresh'], { answers: [1] });
}

/** Those whose file on the disk is their `before`, short of line ends that git would write again. */
async function holdingNoMore(git: Git, { store, now }: Source, edits: Edit[]): Promise<Edit[]> {
  const onDisk = await store.list(
    now.tree,
    edits.map(({ path }) => path),
  );
  const converted = edits.filter(
    ({ path, before }) =>
      isPlainFile(before) && isPlainFile(onDisk.get(path) ?? null) && !isSame(onDisk.get(path), before),
  );
  const ids = await hashFiles(
    git,
    converted.map(({ path }) => path),
    [],
  );
  const hiding = new Set(
    await filteredAway(git, new Map(converted.map(({ path, before }) => [path, before]))),
  );
  const isWhole = new Set(
    converted.filter(({ path, before }, at) => ids[at] === before?.id && !hiding.has(path)),
  );
  return edits.filter((edit) => isWhole.has(edit) || isSame(onDisk.get(edit.path), edit.before));
}
