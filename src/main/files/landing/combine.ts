import { BY_CHOICE, MAY_HOLD_SECRETS } from '../../../shared/landing-words';
import { isSecretFile } from '../../../shared/secret-files';
import { hasChange, mergeVersions } from '../../git/blobs';
import { contains, exists, mergeBase, treeOf } from '../../git/history';
import { emptyTree, isSame, listTree, mergeTrees, type Edit, type Entry } from '../../git/trees';
import type { Change } from '../change/work';
import { treeIn } from '../checkpoints/store';
import { matcherOf, sortChanges, type Choices } from './choices';
import { filesFromDisk, submodulesFromDisk } from './from-disk';
import { heldIn, type Held, type Holdings, type Onto } from './held';
import { committedAtStart, wasPersonsIgnored, type Source } from './source';
import { passingNamesOf, wantedOf, type Wanted } from './wanted';

/**
 * Merges a goal's change into a commit, as trees and by three ways. The merge leads from the base, with as much of
 * the goal's work as that commit has already, to the result. So what was reverted since goes out again.
 */

const PLAN_FILE = /\.(md|markdown|txt|rst|org|json|ya?ml)$/i;
const COMMITTED_BEFORE = `${BY_CHOICE}, though the branch keeps what was committed or landed before`;
const OUTSIDE = "it lies outside the goal's folder";
const ONLY_TICKED = 'it is your uncommitted plan, in which the goal only ticked boxes';

export interface Combined {
  tree: string;
  /** From the commit's tree to `tree`. */
  edits: Edit[];
  /** The goal's files that are not in it, each with the reason as a clause. */
  leftOut: Map<string, string>;
  /** These two wait for the person's word, and are not in it either. */
  unsure: string[];
  mixed: string[];
  secrets: string[];
  /** With any, `tree` is of no use. */
  conflicts: string[];
  /** The newest commit that has some of the work already. */
  heldBy: string | null;
  /** The files of which it has some. */
  held: Map<string, Held>;
  /** The person's private files that the agent committed. They go out again, unless they are named. */
  swept: string[];
  /** Files where it has, from somebody else, a change that the goal made too and no longer has. */
  stays: string[];
  /** Whether anything of the goal's is in `tree`. */
  hasWork: boolean;
}

export async function combine(
  source: Source,
  target: string | null,
  choices: Choices,
  onto: Onto = { kind: 'local' },
): Promise<Combined> {
  const { git, store, change, last } = source;
  const ours = target ? await treeOf(git, target) : emptyTree(last.tree);
  const sorted = await sortChanges(source, choices, ours);
  const byChoice = [...sorted.leftOut].flatMap(([one, why]) => (why === BY_CHOICE ? one : []));
  const passing = await passingNamesOf(source);
  const aside = new Set([...sorted.leftOut.keys()].flatMap(({ keys }) => keys));
  const passedAside = [...passing].filter(([, name]) => aside.has(name));
  const [{ held, chosen, alike, swept }, fromDisk, submodules] = await Promise.all([
    heldIn(source, target, onto, [...aside, ...passedAside.map(([path]) => path)]),
    filesFromDisk(source, sorted.landing, choices),
    submodulesFromDisk(
      source,
      change.listed.filter((one) => one.form === 'disk' && !byChoice.includes(one)),
    ),
  ]);
  const leftOut = new Map(fromDisk.leftOut);
  for (const [one, why] of sorted.leftOut)
    if (!submodules.inside.has(one))
      for (const path of [one.from ?? one.path, one.path]) leftOut.set(path, why);
  const isKept = (path: string): boolean => chosen.has(path) || held.get(path)?.byAgent === false;
  const keepsFile = (path: string): boolean =>
    isKept(path) && (chosen.get(path) ?? held.get(path))?.result !== null;
  // A rename is left out whole, so the file stays under the name that it landed with.
  for (const [path, name] of passedAside)
    if (isKept(path) && !keepsFile(name)) leftOut.set(path, leftOut.get(name) ?? BY_CHOICE);
  for (const [path, why] of leftOut)
    if (why === BY_CHOICE && isKept(path)) leftOut.set(path, COMMITTED_BEFORE);
  const isNamed = matcherOf(source, choices.with);
  const takenOff = await listTree(
    git,
    ours,
    swept.filter((path) => !isNamed(path)),
  );
  for (const path of takenOff.keys()) leftOut.set(path, MAY_HOLD_SECRETS);
  const unsure = sorted.unsure.flatMap(({ keys }) => keys).filter((path) => !takenOff.has(path));

  // Where git sees no change any more, the one that the branch has from before goes out again.
  const leftOutOfGit = new Set(leftOut.keys());
  for (const [{ path, form }, why] of sorted.leftOut)
    if (form === 'disk' && why !== BY_CHOICE) leftOutOfGit.delete(path);
  const wanted = await wantedOf(source, { tree: ours, held, chosen, passing }, leftOutOfGit, new Set(unsure));
  for (const edit of [...fromDisk.edits, ...submodules.edits]) wanted.set(edit.path, edit);
  for (const [path, before] of takenOff) wanted.set(path, { path, before, after: null });
  const landing = sorted.landing.flatMap(({ keys }) => keys).filter((path) => !leftOut.has(path));
  const whole = await personsEdits(source, { target, held }, choices, sorted.landing, leftOut);
  for (const [path, edit] of whole) wanted.set(path, edit);

  const mixed: string[] = [];
  let merged = await merge(source, ours, wanted);
  // Git names a renamed file by its new name, and the person's work is under the old one.
  const namesOf = new Map(
    merged.conflicts.length > 0 ? sorted.landing.flatMap(({ keys }) => keys.map((key) => [key, keys])) : [],
  );
  const withOtherNames = (paths: string[]): string[] => [
    ...new Set(paths.flatMap((path) => namesOf.get(path) ?? path)),
  ];
  const disputed = withOtherNames(merged.conflicts).filter((each) => wanted.has(each) && !whole.has(each));
  for (const path of withOtherNames(await holdingPersonsWork(source, ours, disputed))) {
    if (await isOnlyTicked(source, path)) leftOut.set(path, ONLY_TICKED);
    else mixed.push(path);
    wanted.delete(path);
  }
  if (merged.conflicts.some((path) => mixed.includes(path) || leftOut.has(path)))
    merged = await merge(source, ours, wanted);

  const edits = await store.editsBetween(ours, merged.tree, git);
  const outside = change.all.filter(
    ({ path, byAgent, isUnsure }) => byAgent && !isUnsure && !path.startsWith(store.info.scope),
  );
  const committed = await listTree(
    git,
    ours,
    outside.map(({ path }) => path),
  );
  for (const { path } of outside) {
    const isOnBranch = isSame(committed.get(path), change.git.tracks.get(path)?.now);
    leftOut.set(path, isOnBranch ? `${OUTSIDE}, though the branch keeps what was committed before` : OUTSIDE);
  }
  return {
    ...merged,
    edits,
    leftOut,
    unsure,
    mixed,
    secrets: [...leftOut].flatMap(([path, why]) => (why === MAY_HOLD_SECRETS ? path : [])),
    held,
    swept,
    stays: await stayingOf(source, merged.tree, alike),
    heldBy: [...held.values()][0]?.commit ?? null,
    hasWork: edits.length > 0 || landing.some((path) => !leftOut.has(path)) || submodules.edits.length > 0,
  };
}

async function stayingOf(
  { git, store, change }: Source,
  tree: string,
  alike: Holdings['alike'],
): Promise<string[]> {
  const nowOf = (path: string): Entry | null => change.git.tracks.get(path)?.now ?? null;
  const changed = [...alike].filter(([path, { result }]) => !isSame(result, nowOf(path)));
  const landed = await listTree(
    git,
    tree,
    changed.map(([path]) => path),
  );
  const stays: string[] = [];
  for (const [path, { base, result }] of changed) {
    const isIn = (version: Entry | null): Promise<boolean> =>
      hasChange(git, store.info.path, version, { before: base, after: result });
    if ((await isIn(landed.get(path) ?? null)) && !(await isIn(nowOf(path)))) stays.push(path);
  }
  return stays;
}

/** The files that land as they are in the folder, with the person's edits. */
async function personsEdits(
  source: Source,
  { target, held }: { target: string | null; held: Map<string, Held> },
  choices: Choices,
  landing: Change[],
  leftOut: Map<string, string>,
): Promise<Wanted> {
  const { git, store, goal, change, now, checkpoints, last } = source;
  if (!choices.withMyEdits && choices.with.length === 0) return new Map();
  const [isNamed, isUnwanted] = [matcherOf(source, choices.with), matcherOf(source, choices.without)];
  // A worktree holds nothing but work on this goal.
  const others = goal.worktree
    ? await store.editsBetween(treeIn('git', checkpoints[0] ?? last), treeIn('git', now))
    : [];
  const isFree = (path: string): boolean =>
    !isUnwanted(path) && !leftOut.has(path) && !wasPersonsIgnored(source, path) && !isSecretFile(path);
  const asked = landing.filter(({ keys }) => choices.withMyEdits || keys.some(isNamed));
  const oldNames = new Set(asked.map(({ from }) => from));
  const paths = [
    ...asked.flatMap(({ keys }) => keys).filter((path) => !leftOut.has(path)),
    ...others.flatMap(({ path }) => (isNamed(path) || (choices.withMyEdits && isFree(path)) ? path : [])),
  ];
  const fork = target && now.head?.commit && (await mergeBase(git, target, [now.head.commit]));
  const [committed, present] = await Promise.all([
    fork ? listTree(git, fork, paths) : new Map<string, Entry>(),
    store.list(treeIn('git', now), paths),
  ]);
  const wanted: Wanted = new Map();
  for (const path of paths) {
    const [before = null, after = null, track] = [
      committed.get(path),
      present.get(path),
      change.git.tracks.get(path),
    ];
    const isAllTheGoals = track && isSame(track.base, before) && isSame(track.now, after);
    // No commit has the file that was renamed, so it is new under its present name.
    const isUncommitted = !before && !after && oldNames.has(path);
    if ((isSame(before, after) && !isUncommitted) || isAllTheGoals) continue;
    // What has landed since the fork counts as there, so that it goes if the file no longer has it.
    const part = held.get(path);
    const isLater = part && fork && !(await contains(git, fork, part.commit));
    const there = isLater
      ? await mergeVersions(
          git,
          store.info.path,
          { base: part.base, ours: before, theirs: part.result },
          'theirs',
        )
      : before;
    wanted.set(path, { path, before: there ?? null, after });
  }
  return wanted;
}

async function merge(
  { git, store, last }: Source,
  ours: string,
  wanted: Wanted,
): Promise<{ tree: string; conflicts: string[] }> {
  if (wanted.size === 0) return { tree: ours, conflicts: [] };
  // The files around the change let git see what the target has renamed since.
  const commit = last.head?.commit;
  const around = commit && (await exists(git, commit)) ? await treeOf(git, commit) : ours;
  const edits = [...wanted.values()];
  const inPlace = new Set<string>();
  for (const { path, before } of await store.editsBetween(around, treeIn('git', last), git))
    if (isSame(wanted.get(path)?.before, before)) inPlace.add(path);
  const backwards = edits
    .filter(({ path }) => !inPlace.has(path))
    .map(({ path, before, after }) => ({ path, before: after, after: before }));
  const base = await store.amend(around, backwards, git);
  const theirs = await store.amend(base, edits, git);
  // A file displaces a folder of its name, and with it files that are not the goal's.
  const displaced = (await store.editsBetween(base, theirs, git))
    .filter(({ path }) => !wanted.has(path))
    .map(({ path }) => path);
  const onBranch = await listTree(git, ours, displaced);
  const conflicts = displaced.filter((path) => onBranch.has(path));
  return conflicts.length > 0 ? { tree: ours, conflicts } : mergeTrees(git, { base, ours, theirs });
}

/** Of files that conflict, those where the cause is uncommitted work of the person's. */
async function holdingPersonsWork(source: Source, ours: string, paths: string[]): Promise<string[]> {
  const { git, store, goal, change, now } = source;
  const committed = await listTree(git, goal.worktree?.baseCommit ?? now.head?.commit ?? ours, paths);
  if (goal.worktree)
    return paths.filter((path) => {
      const track = change.git.tracks.get(path);
      return (
        track &&
        !change.git.merged.has(path) &&
        goal.landings.length === 0 &&
        !isSame(track.base, committed.get(path))
      );
    });
  const [present, atStart, inTarget] = await Promise.all([
    store.list(treeIn('git', now), paths),
    committedAtStart(source, paths),
    listTree(git, ours, paths),
  ]);
  return paths.filter((path) => {
    const [base, inHead] = [change.git.tracks.get(path)?.base, committed.get(path)];
    const wasUntracked = !inHead && !atStart?.has(path) && !inTarget.has(path);
    return !isSame(base, inHead) && (wasUntracked || !isSame(present.get(path), inHead));
  });
}

async function isOnlyTicked({ store, change }: Source, path: string): Promise<boolean> {
  const { base = null, now = null } = change.git.tracks.get(path) ?? {};
  if (!PLAN_FILE.test(path) || !base || !now) return false;
  const unticked = (text: string | null): string | undefined =>
    text?.replace(/\[[xX]\]/g, '[ ]').replace(/((?:passes|done|completed?)"?:\s*)true/g, '$1false');
  return unticked(await store.textOf(base)) === unticked(await store.textOf(now));
}
