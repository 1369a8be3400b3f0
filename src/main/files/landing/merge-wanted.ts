import { exists, treeOf } from '../../git/history';
import { isSame, listTree, mergeTrees } from '../../git/trees';
import { treeIn } from '../checkpoints/store';
import type { Source } from './source';
import { formerNamesOf, type Wanted } from './wanted';

/** Merges the edits into the tree `ours`. `base` has each file under the name that the edits use. */
export async function mergeWanted(
  source: Source,
  ours: string,
  wanted: Wanted,
): Promise<{ base: string; tree: string; conflicts: string[] }> {
  const { git, store, last } = source;
  if (wanted.size === 0) return { base: ours, tree: ours, conflicts: [] };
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
  // With the person's rename in the base, git carries an edit to whichever name the target has.
  for (const [path, former] of formerNamesOf(source))
    if (wanted.get(path)?.before && !wanted.has(former))
      backwards.push({ path: former, before: null, after: null });
  const base = await store.amend(around, backwards, git);
  const theirs = await store.amend(base, edits, git);
  // A file displaces a folder of its name, and with it files that are not the goal's.
  const displaced = (await store.editsBetween(base, theirs, git))
    .filter(({ path }) => !wanted.has(path))
    .map(({ path }) => path);
  const onBranch = await listTree(git, ours, displaced);
  const conflicts = displaced.filter((path) => onBranch.has(path));
  if (conflicts.length > 0) return { base, tree: ours, conflicts };
  return { base, ...(await mergeTrees(git, { base, ours, theirs })) };
}
