import { BY_CHOICE, MAY_HOLD_SECRETS } from '../../../shared/landing-words';
import { hasChange } from '../../git/blobs';
import { treeOf } from '../../git/history';
import { emptyTree, isSame, listTree, type Edit, type Entry } from '../../git/trees';
import { matcherOf, sortChanges, type Choices } from './choices';
import { filesFromDisk, submodulesFromDisk } from './from-disk';
import { heldIn, type Held, type Holdings, type Onto } from './held';
import { mergeWanted } from './merge-wanted';
import { overwrittenIn } from './overwritten';
import { holdingPersonsWork, isOnlyTicked, personsEdits } from './persons-work';
import type { Source } from './source';
import { formerNamesOf, passingNamesOf, wantedOf } from './wanted';

/**
 * Merges a goal's change into a commit, as trees and by three ways. The merge leads from the base, with as much of
 * the goal's work as that commit has already, to the result. So what was reverted since goes out again.
 */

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
  const formerNames = formerNamesOf(source);
  const formerlyAside = [...formerNames].flatMap(([path, former]) => (aside.has(path) ? former : []));
  const passedAside = [...passing].filter(([, name]) => aside.has(name));
  const [holdings, fromDisk, submodules] = await Promise.all([
    heldIn(source, target, onto, [...aside, ...formerlyAside, ...passedAside.map(([path]) => path)]),
    filesFromDisk(source, sorted.landing, choices),
    submodulesFromDisk(
      source,
      change.listed.filter((one) => one.form === 'disk' && !byChoice.includes(one)),
    ),
  ]);
  const { held, chosen, alike, swept } = holdings;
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
  const [isNamed, isUnwanted] = [matcherOf(source, choices.with), matcherOf(source, choices.without)];
  const keptOff = swept.filter((path) => !isNamed(path));
  const takenOff = await listTree(git, ours, keptOff);
  for (const path of takenOff.keys()) leftOut.set(path, MAY_HOLD_SECRETS);
  const unsure = sorted.unsure.flatMap(({ keys }) => keys).filter((path) => !takenOff.has(path));

  // Where git sees no change any more, the one that the branch has from before goes out again.
  const leftOutOfGit = new Set(leftOut.keys());
  for (const [{ path, form }, why] of sorted.leftOut)
    if (form === 'disk' && why !== BY_CHOICE) leftOutOfGit.delete(path);
  const branch = { tree: ours, held, chosen, passing, formerNames };
  const wanted = await wantedOf(source, branch, leftOutOfGit, new Set(unsure));
  for (const edit of [...fromDisk.edits, ...submodules.edits]) wanted.set(edit.path, edit);
  for (const path of keptOff) wanted.delete(path);
  for (const [path, before] of takenOff) wanted.set(path, { path, before, after: null });
  const landing = sorted.landing.flatMap(({ keys }) => keys).filter((path) => !leftOut.has(path));
  const whole = await personsEdits(source, { target, held }, choices, sorted.landing, leftOut);
  for (const [path, edit] of whole) wanted.set(path, edit);

  const mixed: string[] = [];
  const declined = new Set(byChoice.flatMap(({ keys }) => keys));
  for (const [path, { after, takesSwept, names }] of await overwrittenIn(
    source,
    holdings,
    wanted,
    leftOutOfGit,
  )) {
    const [edit, isDeclined] = [wanted.get(path), isUnwanted(path) || declined.has(path)];
    if (!edit || whole.has(path) || takenOff.has(path)) continue;
    if (after !== undefined && (!takesSwept || isDeclined)) wanted.set(path, { ...edit, after });
    else if (isDeclined || !(choices.withMyEdits || isNamed(path))) {
      if (!isDeclined) mixed.push(path);
      // A file that does not come back must stay under the name that the branch has for it.
      for (const name of edit.before ? [path] : [path, ...names.filter((one) => !wanted.get(one)?.after)])
        if (wanted.delete(name) && isDeclined) leftOut.set(name, COMMITTED_BEFORE);
    }
  }
  let merged = await mergeWanted(source, ours, wanted);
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
    merged = await mergeWanted(source, ours, wanted);

  const edits = await store.editsBetween(ours, merged.tree, git);
  // The person may leave a file out by the name that the target has for it, since the dry run lists that.
  const unwanted = edits.flatMap(({ path }) => (isUnwanted(path) && !wanted.has(path) ? path : []));
  const oldNames = unwanted.length > 0 ? await store.renames([merged.base, ours], git) : null;
  const meant = unwanted.flatMap((path) => oldNames?.get(path) ?? []).filter((path) => !isUnwanted(path));
  if (meant.length > 0) {
    const without = [...choices.without, ...meant.map(store.full)];
    const rest = await combine(source, target, { ...choices, without }, onto);
    for (const path of unwanted) rest.leftOut.set(path, BY_CHOICE);
    return rest;
  }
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
    tree: merged.tree,
    conflicts: [...merged.conflicts, ...unwanted.filter((path) => !leftOut.has(path))],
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
