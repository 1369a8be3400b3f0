import { contains, mergeBase, treeOf } from '../../git/history';
import { amendTree, isSame, listTree, mergeTrees, STAND_IN } from '../../git/trees';
import { treeIn } from '../checkpoints/store';
import type { Route } from './pull-request';
import { tipsIn, type Source } from './source';

/** A pushed branch is never rewritten, so it gets what its base has gained by a merge. */
export interface BaseMerge {
  tree: string;
  /** Stands in for the merge commit while the landing is planned. */
  commit: string;
  conflicts: string[];
  /** They conflict, and are taken as the agent resolved them. */
  resolved: string[];
}

export interface Start {
  onto: string;
  isPushed: boolean;
  baseMerge: BaseMerge | null;
}

/** What a pull request's next commit goes on top of. It holds none of the agent's commits, and none that the person has not pushed. */
export async function startOf(source: Source, { baseTip, pushedTip }: Route): Promise<Start> {
  const { git, store, last } = source;
  if (!pushedTip || (await contains(git, baseTip, pushedTip)))
    return { onto: baseTip, isPushed: false, baseMerge: null };
  const fork = await mergeBase(git, pushedTip, [baseTip]);
  if (!fork || fork === baseTip) return { onto: pushedTip, isPushed: true, baseMerge: null };

  const [base = '', ours = '', theirs = ''] = await Promise.all(
    [fork, pushedTip, baseTip].map((commit) => treeOf(git, commit)),
  );
  const merged = await mergeTrees(git, { base, ours, theirs });
  const resolved = await seenBy(source, baseTip, await seenBy(source, pushedTip, merged.conflicts));
  const versions = await store.list(treeIn('git', last), resolved);
  const edits = resolved.map((path) => ({ path, after: versions.get(path) ?? null }));
  const tree = await amendTree(git, store.info.path, merged.tree, edits);
  const commit = await git
    .with({ env: STAND_IN })
    .line(['commit-tree', '-m', 'merge', '-p', pushedTip, '-p', baseTip, tree]);
  const conflicts = merged.conflicts.filter((path) => !resolved.includes(path));
  return { onto: pushedTip, isPushed: true, baseMerge: { tree, commit, conflicts, resolved } };
}

/** Of these files, those whose version at `tip` has been merged into the goal's worktree. */
async function seenBy({ git, goal, last }: Source, tip: string, paths: string[]): Promise<string[]> {
  const known = goal.worktree && paths.length > 0 && (await mergeBase(git, tip, tipsIn([last])));
  if (!known) return [];
  const [then, now] = await Promise.all([listTree(git, known, paths), listTree(git, tip, paths)]);
  return paths.filter((path) => isSame(then.get(path), now.get(path)));
}
