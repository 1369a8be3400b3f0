import { hasChange } from '../../git/blobs';
import { isSame, listTree, type Edit, type Entry } from '../../git/trees';
import { onlyGainsLines } from '../change/shared-file';
import type { CommitsSince } from './commits-since';
import type { Facts } from './facts';
import { treeIn } from './store';

/**
 * Commits from elsewhere can leave the branch with their work, as in an abort or a hard reset, or without it, as in
 * a squash. Of the edits that take them out, this gives those that the files have followed.
 */
export async function goneFromFiles(
  { store, last }: Facts,
  here: Map<string, Edit>,
  { lost, returnedTo }: CommitsSince,
): Promise<Edit[]> {
  if (lost.length === 0) return [];
  const paths = lost.map(({ path }) => path);
  const { commit, merging, branch } = last.head ?? {};
  const [asItWas, beforeMerge, inHead] = await Promise.all([
    store.list(treeIn('git', last), paths),
    merging && commit ? listTree(store.inRepository, commit, paths) : null,
    returnedTo ? listTree(store.inRepository, returnedTo, paths) : null,
  ]);
  const nowOf = (path: string): Entry | null =>
    (here.has(path) ? here.get(path)?.after : asItWas.get(path)) ?? null;
  if (inHead && paths.every((path) => isSame(nowOf(path), inHead.get(path)))) return lost;

  // A merge or a rebase that is given up may leave a file as it is, where the two sides conflicted.
  const wasUnfinished = Boolean(merging) || !branch;
  const gone: Edit[] = [];
  for (const edit of lost) {
    const { path, before, after } = edit;
    const [was, now] = [asItWas.get(path), nowOf(path)];
    if (!wasUnfinished && !here.has(path)) continue;
    const isIn = (version: Entry | null): Promise<boolean> =>
      hasChange(store.inRepository, store.info.path, version, { before: after, after: before });
    // A new file that has only grown is all there.
    if (!wasUnfinished && !after && was && now && (await onlyGainsLines(store, was, now))) continue;
    // A change that the goal had made too is its own again.
    if (!(await isIn(now)) || (beforeMerge && (await isIn(beforeMerge.get(path) ?? null)))) gone.push(edit);
  }
  return gone;
}
