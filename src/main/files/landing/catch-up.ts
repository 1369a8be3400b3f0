import { hashFiles, mergeVersions, type Versions } from '../../git/blobs';
import { filteredAway } from '../../git/filters';
import { exists } from '../../git/history';
import type { Git, LeasedGit } from '../../git/runner';
import { unmergedIn } from '../../git/status';
import {
  diffIndex,
  emptyTree,
  isPlainFile,
  isSame,
  listTree,
  setEntries,
  type Edit,
  type Placed,
} from '../../git/trees';
import type { LandingAt } from '../../goals/files/operation-state';
import { foldersHolding, joinFields } from '../../system/file-system/names';
import { stepsOf } from '../checkpoints/steps';
import { treeIn } from '../checkpoints/store';
import { matcherOf, type Choices } from './choices';
import { handOverFiles } from './commit';
import { committedAtStart, wasPersonsIgnored, type Source } from './source';
import { stagedInTurns, unstagingOf } from './staged-in-turns';

/** Brings the index up to the new commit, around what the person has staged. The files have the work already, unless it was stashed. */
export async function catchUp(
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
  const isStaged = new Set(differences.map(({ path }) => path));
  const isSettled = new Set(conflicts);
  const entries: Placed[] = edits.filter(({ path }) => !isStaged.has(path));
  const committedCount = entries.length;
  const landed = new Map(
    edits.filter(({ path }) => isStaged.has(path)).map(({ path, after }) => [path, after]),
  );
  const [isLeftOut, isNamed] = [new Set(leftOut), matcherOf(source, choices.with)];
  const hasMyEdits = (path: string): boolean =>
    (choices.withMyEdits || isNamed(path)) && !isLeftOut.has(path);
  const moves = await stagedMoves(source, edits, differences, landed, [from ?? emptyTree(commit), commit]);
  for (const { names, versions } of moves) {
    const favoured = names.some(hasMyEdits) ? 'theirs' : undefined;
    const after = await mergeVersions(git, store.info.path, versions, favoured);
    if (!after || names.some((name) => isSettled.has(name))) continue;
    entries.push({ path: names[0], after: null }, { path: names[1], after });
    for (const name of names) isSettled.add(name);
  }
  const gone = new Map(
    (await store.editsBetween(treeIn('git', last), treeIn('git', now))).map(({ path, after }) => [
      path,
      after,
    ]),
  );
  const open = differences.filter(
    ({ path, after }) => !isSettled.has(path) && !(landed.has(path) && isSame(landed.get(path), after)),
  );
  const atStart = await committedAtStart(
    source,
    open.map(({ path }) => path).filter((path) => change.git.tracks.has(path)),
  );
  const drafts = await stagedInTurns(
    source,
    open.filter(({ path, after }) => change.git.tracks.has(path) && !change.git.when(path, after)),
  );
  const madeAnew = await madeAnewAmong(source, open);
  for (const { path, before: base, after: inIndex } of open) {
    const inHead = landed.get(path);
    const staged = change.git.when(path, drafts.has(path) ? (drafts.get(path) ?? null) : inIndex);
    if (staged?.agent && !staged.isUnsure && !isLeftOut.has(path) && isSame(staged.base, staged.first)) {
      if (inHead === undefined && isSame(inIndex, change.git.tracks.get(path)?.now)) continue;
      // What is staged of an earlier round gives way to the result, but not the work that the goal found there.
      const theirs = inHead === undefined ? base : inHead;
      const versions = {
        base: atStart ? (atStart.get(path) ?? null) : staged.base,
        ours: staged.base,
        theirs,
      };
      entries.push({ path, after: (await mergeVersions(source.git, store.info.path, versions)) ?? theirs });
    } else if (inHead !== undefined) {
      // The person has staged the file as an undo left it, so it has nothing to gain.
      if (staged && !staged.agent && isSame(inIndex, change.git.tracks.get(path)?.now)) continue;
      // So do staged lines that the person has edited since, where those edits landed too.
      const favoured = hasMyEdits(path) || madeAnew.has(path) ? 'theirs' : 'ours';
      const versions = { base, ours: inIndex, theirs: inHead };
      entries.push({ path, after: (await mergeVersions(git, store.info.path, versions, favoured)) ?? null });
    }
  }
  const notLanded = open.filter(({ path }) => !landed.has(path));
  entries.push(...(await unstagingOf(source, notLanded, leftOut)));
  await handOverFiles(source, git, entries.slice(committedCount));
  await setEntries(git, entries, commit);

  const owed = edits.filter(
    ({ path, before: was }) => !isLeftOut.has(path) && gone.has(path) && isSame(gone.get(path), was),
  );
  const safe = await holdingNoMore(
    git,
    source,
    await throughRenames(source, owed, edits, [from ?? emptyTree(commit), commit]),
  );
  await removeDeleted(
    source,
    safe.flatMap(({ path, after }) => (after ? [] : path)),
  );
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

/** The staged deletions of files that were gone from the folder too, until the agent made a new one of that name. */
async function madeAnewAmong({ store, checkpoints, change }: Source, staged: Edit[]): Promise<Set<string>> {
  const deleted = new Map(
    staged.flatMap(({ path, before, after }) => {
      const track = change.git.tracks.get(path);
      return !after && track?.agent && track.now && !track.base ? [[path, before]] : [];
    }),
  );
  const edits =
    deleted.size > 0 ? (await stepsOf(store, 'git', checkpoints)).flatMap((step) => step.edits) : [];
  return new Set(
    edits.flatMap(({ path, before, after }) => (!after && isSame(deleted.get(path), before) ? path : [])),
  );
}

/** The renamed files in which the person has staged work, under either name. It is to be merged under the new one. */
async function stagedMoves(
  { git, store, change }: Source,
  edits: Edit[],
  differences: Edit[],
  landed: Map<string, Edit['after']>,
  commits: string[],
): Promise<{ names: [string, string]; versions: Versions }[]> {
  const open = differences.filter(
    ({ path, before, after }) =>
      after && landed.has(path) && !isSame(landed.get(path), after) && !(before && landed.get(path)),
  );
  if (open.length === 0) return [];
  const staged = new Map(open.map(({ path, after }) => [path, after]));
  const byPath = new Map(edits.map((edit) => [edit.path, edit]));
  return [...(await store.renames(commits, git))].flatMap(([to, from]) => {
    const name = staged.has(to) || landed.has(to) ? to : from;
    const [ours, base = null, theirs = null] = [
      staged.get(name),
      byPath.get(from)?.before,
      byPath.get(to)?.after,
    ];
    if (!ours || (name === to && staged.has(from))) return [];
    const known = change.git.when(name, ours);
    const found = name === from ? known : change.git.when(from, null);
    const isGoals = known?.agent && !known.isUnsure && !known.moved && isSame(found?.base, base);
    return { names: [from, to], versions: { base: isGoals ? ours : base, ours, theirs } };
  });
}

/** A file that only leaves git stays on the disk. Emptied folders go, since a file may take their place. */
async function removeDeleted(source: Source, paths: string[]): Promise<void> {
  const { store, last } = source;
  const inResult = await store.list(last.tree, paths);
  const deleted = paths.filter((path) => !inResult.has(path) && !wasPersonsIgnored(source, path));
  await store.files.remove(deleted.map(store.full));
  const folders = foldersHolding(deleted).filter((folder) => !store.info.prefix.startsWith(folder));
  await store.files.removeEmptyFolders(folders.sort((a, b) => b.length - a.length).map(store.full));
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

/**
 * Where the branch had changed a file under its old name, the one with the new name has yet to get that.
 * If it holds work that did not land, it stays as it is, and so does the old one.
 */
async function throughRenames(
  { git, store, last, now }: Source,
  owed: Edit[],
  edits: Edit[],
  commits: string[],
): Promise<Edit[]> {
  const commit = last.head?.commit;
  if (owed.length === 0 || !commit || !(await exists(git, commit))) return owed;
  const byPath = new Map(owed.map((edit) => [edit.path, edit]));
  const sources = await store.renames(commits, git);
  const renamed = [...sources].flatMap(([path, from]) =>
    byPath.has(from) && !byPath.has(path) ? { path, from } : [],
  );
  const [present, committed] = await Promise.all([
    store.list(
      treeIn('git', now),
      renamed.map(({ path }) => path),
    ),
    listTree(
      git,
      commit,
      renamed.map(({ from }) => from),
    ),
  ]);
  const landed = new Map(edits.map(({ path, after }) => [path, after]));
  for (const { path, from } of renamed) {
    const [ours = null, base = null, theirs = null] = [
      present.get(path),
      committed.get(from),
      byPath.get(from)?.before,
    ];
    if (!ours || isSame(base, theirs)) continue;
    const after = await mergeVersions(git, store.info.path, { base, ours, theirs });
    if (after && isSame(after, landed.get(path))) byPath.set(path, { path, before: ours, after });
    else byPath.delete(from);
  }
  return [...byPath.values()];
}
