import { listPaths } from '../../../shared/undo';
import { hashFiles } from '../../git/blobs';
import { filteredAway } from '../../git/filters';
import { branchesWith, contains, tipOf } from '../../git/history';
import type { LeasedGit } from '../../git/runner';
import { headOfWorktree, statusOf } from '../../git/status';
import { isPlainFile, isSame, listTree, SUBMODULE_MODE, type Entry } from '../../git/trees';
import { deleteBranch, deleteWorktree, moveBranch } from '../../git/writing';
import type { LandingAt } from '../../goals/files/operation-state';
import type { StoredWorktree } from '../../goals/record/record';
import { fileSystemOf } from '../../system/file-system';
import type { Job } from '../api';
import type { Track } from '../change/authorship';
import type { Checkpoints } from '../checkpoints';
import { BITS, LINKED, type FileEdit } from '../checkpoints/entries';
import { isGenerated } from '../checkpoints/limits';
import { isBelow } from '../checkpoints/listing';
import { stepsOf } from '../checkpoints/steps';
import { treeIn } from '../checkpoints/store';
import { allTipsOf, editsOfOthers } from '../landing/others-commits';
import { readSource, type Source } from '../landing/source';
import { onlyStaged } from './only-staged';
import { worktreeStatus } from './status';
import { madeByTrial, remadeByTrial } from '../trial/remade';
import { environmentsAmong } from '../trial/wanted';

/** Removing a worktree, and finding what would be lost with it. */

type Landed = LandingAt<'clean'> | null;

export async function whyKept(checkpoints: Checkpoints, job: Job, landed: Landed): Promise<string | null> {
  const { goal, access } = job;
  if (!goal.worktree) return null;
  const canRead = goal.files.history !== null && (await access.folderExists(goal.directory));
  if (!landed) {
    const { branch, uncommittedFiles, unmergedCommits } = await worktreeStatus(
      { ...goal.worktree, removed: false },
      access,
    );
    // Git takes work that has landed for unmerged too, and only the checkpoints tell the two apart.
    const hasLanded = goal.landings.length > 0;
    if (hasLanded ? !canRead && uncommittedFiles > 0 : uncommittedFiles + unmergedCommits > 0)
      return `${branch} holds work that is not merged (uncommitted files: ${uncommittedFiles}, commits: ${unmergedCommits}).`;
  }
  if (!canRead) return null;
  const source = await readSource(checkpoints, goal, access);
  const landing = landed ?? goal.landings.at(-1) ?? null;
  const left = [
    ...new Set([...(await unlandedFiles(source, landing)), ...(await ignoredWork(source, landing?.commit))]),
  ];
  if (left.length > 0) return `It holds work that is nowhere else: ${listPaths(left, 5).toWellFormed()}.`;
  const staged = await onlyStaged(source, landing?.commit);
  if (staged.length > 0)
    return `Its index holds a staged version that is nowhere else: ${listPaths(staged, 5).toWellFormed()}.`;
  const moved = [...source.change.git.tracks]
    .filter(([, { now, agent }]) => agent && now?.mode === SUBMODULE_MODE)
    .map(([path]) => path);
  const inside = source.store.notes
    .get()
    .nested.filter((folder) => source.change.disk.changes.some(({ path }) => path.startsWith(folder)));
  const submodules = [...new Set([...moved, ...inside.map((folder) => folder.slice(0, -1))])];
  return submodules.length > 0
    ? `The new commits of the submodule ${listPaths(submodules)} may be only there. Push them, then remove it.`
    : null;
}

/** Files that differ from the worktree's start, and whose content no commit that stays has. */
async function unlandedFiles(
  source: Source,
  landing: { commit: string; leftOut: string[]; checkpointCount?: number } | null,
): Promise<string[]> {
  const { store, git, checkpoints, change, last, now } = source;
  const edits = (await store.editsBetween(checkpoints[0]?.tree ?? last.tree, now.tree)).filter(
    ({ path, after }) => after && !path.startsWith(BITS) && !path.startsWith(LINKED),
  );
  const paths = edits.map(({ path }) => path);
  const asLanded = checkpoints.slice(0, landing?.checkpointCount).at(-1) ?? last;
  const [present, landed, theirs, later, afterLanding] = await Promise.all([
    wholeVersions(source, edits),
    listTree(git, landing?.commit ?? 'HEAD', paths),
    listTree(git, 'HEAD', paths),
    store.editsBetween(last.tree, now.tree),
    store.editsBetween(asLanded.tree, last.tree),
  ]);
  const [isEditedSince, isLeftOut] = [new Set(later.map(({ path }) => path)), new Set(landing?.leftOut)];
  const isNewWork = new Set(afterLanding.map(({ path }) => path));
  const { nested } = store.notes.get();
  const dirty = new Set<string>();
  for (const folder of nested.filter((each) => paths.some((path) => path.startsWith(each)))) {
    const status = await statusOf(store.git.with({ cwd: store.full(folder), env: { GIT_DIR: undefined } }));
    for (const path of [...status.dirty.keys(), ...status.untracked]) dirty.add(folder + path);
  }
  // A merge explains why a file's base has moved, unless the person wrote there too.
  const onlyMerged = new Set(change.git.merged);
  for (const step of await stepsOf(store, 'disk', checkpoints))
    if (step.by === 'person' && !step.isUndo) for (const { path } of step.edits) onlyMerged.delete(path);
  const hasPersonsWork = (path: string, { personEdits, base, first }: Track): boolean =>
    personEdits.length > 0 || (!isSame(base, first) && !onlyMerged.has(path));
  // What they wrote in a file that the agent then renamed is in one of its new files.
  const hasMovedPersonsWork = [...change.disk.tracks].some(
    ([path, track]) => track.base && !track.now && hasPersonsWork(path, track),
  );
  // What the person saves while the checks run, or after a quit cut them off, looks like their output.
  const outputs = paths.filter((path) => change.disk.tracks.get(path)?.isOutput && !landed.has(path));
  const madeAgain = new Set(await madeByTrial(store, source.goal.id, outputs));
  const unlanded = paths.filter((path) => {
    const version = present.get(path);
    if (version && (isSame(version, landed.get(path)) || isSame(version, theirs.get(path)))) return false;
    if (isBelow(nested, path) && !dirty.has(path) && !isEditedSince.has(path)) return false;
    const track = change.disk.tracks.get(path);
    if (isEditedSince.has(path) || !track) return true;
    if (track.isOutput) return !isGenerated(path) && !madeAgain.has(path);
    // It landed by a merge, so the commit has it with other lines too.
    const isPersons = hasPersonsWork(path, track) || (!track.base && hasMovedPersonsWork);
    return !landing || isLeftOut.has(path) || isNewWork.has(path) || isPersons;
  });
  const elsewhere = await onOtherBranches(source, unlanded, present);
  return unlanded.filter((path) => !elsewhere.has(path));
}

/** Those that came with a merge of a branch that is still there, here or on a remote. */
async function onOtherBranches(
  source: Source,
  paths: string[],
  present: Map<string, Entry>,
): Promise<Set<string>> {
  const { git, goal } = source;
  if (paths.length === 0) return new Set();
  const others = [`--exclude=${goal.worktree?.branch}`, '--branches', '--remotes', '--tags'];
  const onlyHere = new Set(
    await git.lines(['rev-list', '--ignore-missing', ...allTipsOf(source), '--not', ...others, '--']),
  );
  const edits = await editsOfOthers(source, ['HEAD'], paths);
  return new Set(
    edits.flatMap(({ path, after, commit }) =>
      isSame(after, present.get(path)) && !onlyHere.has(commit) ? path : [],
    ),
  );
}

/**
 * The files in git's form, where that holds all of them. A checkpoint has an old version of a file that is large or that
 * git is told to skip, and a filter can strip part of one.
 */
async function wholeVersions({ store, now }: Source, edits: FileEdit[]): Promise<Map<string, Entry>> {
  const versions = await store.list(
    treeIn('git', now),
    edits.map(({ path }) => path),
  );
  const doubtful = edits.flatMap(({ path, after }) => {
    const version = versions.get(path) ?? null;
    return isPlainFile(version) && version.id !== after?.id ? { path, mode: version.mode } : [];
  });
  const ids = await hashFiles(
    store.inRepository,
    doubtful.map(({ path }) => path),
    [],
  );
  const converted = new Map<string, Entry>();
  for (const [at, { path, mode }] of doubtful.entries()) {
    const actual = { mode, id: ids[at] ?? '' };
    if (isSame(actual, versions.get(path))) converted.set(path, actual);
    versions.set(path, actual);
  }
  for (const path of await filteredAway(store.inRepository, converted)) versions.delete(path);
  return versions;
}

/** Ignored files that neither a set-up nor a build makes, and that were written since the worktree was set up. */
async function ignoredWork(
  { store, git, goal, checkpoints, last }: Source,
  landed: string | undefined,
): Promise<string[]> {
  const owners = new Map(store.notes.get().ignored);
  const { ignored } = await statusOf(store.inRepository);
  const environments: string[] = [];
  // One made with `venv .` shares its folder with the project, and so with work.
  for (const folder of await environmentsAmong(store, ignored))
    if ((await store.list(treeIn('git', last), [folder])).size === 0) environments.push(folder);
  const written = new Map<string, string[]>();
  for (const entry of ignored.filter(
    (path) => !isGenerated(path) || !owners.has(path) || owners.get(path) === 'person',
  )) {
    const owner = owners.get(entry);
    if (isGenerated(entry) && /(^|\/)(node_modules|\.?venv|__pycache__|\.DS_Store)/.test(entry)) continue;
    if (environments.some((folder) => entry.startsWith(folder))) continue;
    const since = (owner === 'start' && checkpoints[0]?.readAt) || 0;
    const files = await store.files.walk([store.full(entry)], { skip: [], links: 'list', most: 100_000 });
    const paths = files.map((path) => path.slice(store.info.top.length + 1));
    const [stats, committed] = await Promise.all([
      store.files.stat(files),
      listTree(git, landed ?? 'HEAD', [entry]),
    ]);
    written.set(
      entry,
      paths.filter((path, at) => (stats[at]?.changedAt ?? 0) > since && !committed.has(path)),
    );
  }
  const remade = new Set(await remadeByTrial(store, goal.id, [...written.values()].flat()));
  return [...written].flatMap(([entry, paths]) => (paths.every((path) => remade.has(path)) ? [] : entry));
}

/** Gives a branch to the commit that the worktree stands on, if it is on none. Resolves to that branch. */
export async function keepDetachedHead(
  git: LeasedGit,
  { path, branch }: StoredWorktree,
  isSpent: (commit: string) => Promise<boolean>,
): Promise<string[]> {
  const head = await headOfWorktree(git, path);
  if (!head || (await isSpent(head.commit)) || (await branchesWith(git, head.commit)).length > 0) return [];
  const name = `${branch}-${head.commit.slice(0, 7)}`;
  await git.run(['branch', name, head.commit]);
  return [name];
}

/**
 * Removes the folder, whatever it holds, and leaves no commit on no ref: a branch goes only if its commits are
 * elsewhere or have landed, and a detached head gets a branch. Resolves to the branches that stay for that reason.
 * `landedHead` is the commit that the worktree stood on when its work was read for landing.
 */
export async function removeWorktree(
  git: LeasedGit,
  worktree: StoredWorktree,
  landedHead: string | null = null,
): Promise<string[]> {
  const { path, branch, baseCommit } = worktree;
  const [files, aside] = [fileSystemOf(git.machine), `${path}.removed`];
  const isSpent = async (commit: string): Promise<boolean> =>
    commit === baseCommit || (landedHead !== null && (await contains(git, landedHead, commit)));
  const kept = await keepDetachedHead(git, worktree, isSpent);
  // Deleting can fail half-way, and a rename cannot. So the worktree is either whole or gone.
  if ((await files.stat([path]))[0]) {
    await files.remove([aside]);
    await files.move([{ from: path, to: aside, bits: null }]);
  }
  try {
    await deleteWorktree(git, path);
    const tip = await tipOf(git, branch);
    if (tip === null) return kept;
    if (!(await isSpent(tip)) && (await branchesWith(git, tip)).length === 1) return [...kept, branch];
    await deleteBranch(git, branch);
    return kept;
  } finally {
    await files.remove([aside]);
  }
}

/** The goal's branch stays for a pull request, at the commit that was pushed. */
export async function removeAfter(git: LeasedGit, { goal }: Job, landed: Landed): Promise<string[]> {
  if (!goal.worktree) return [];
  // What has come in the place of a removed worktree is not the goal's.
  if (goal.files.holder === 'nobody' && (await fileSystemOf(git.machine).stat([goal.worktree.path]))[0])
    return [];
  const landing = landed ?? goal.landings.at(-1);
  const count = landed ? undefined : goal.landings.at(-1)?.checkpointCount;
  const landedHead = landing
    ? (goal.files.history?.checkpoints.slice(0, count).at(-1)?.head?.commit ?? null)
    : null;
  // Once that is merged, its commits have landed too.
  const isMerged = !landed && landing?.pushed && goal.pullRequest?.state === 'merged';
  const isUnused = isMerged && (await tipOf(git, landing.branch)) === landing.commit;
  const kept = await removeWorktree(git, goal.worktree, isUnused ? landing.commit : landedHead);
  if (
    !isMerged &&
    landing &&
    (landing.pullRequest ?? landing.pushed) &&
    (await tipOf(git, landing.branch)) === null
  )
    await moveBranch(git, landing.branch, null, landing.commit, 'branch: pushed by Goalkeeper');
  return kept.map((name) => `The branch ${name} stays, since it holds commits that did not land.`);
}
