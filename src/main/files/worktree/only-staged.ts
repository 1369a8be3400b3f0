import { Git } from '../../git/runner';
import { isSame, listTree, parseEdits } from '../../git/trees';
import { treeIn } from '../checkpoints/store';
import type { Source } from '../landing/source';

const UNSTAGED = ['diff-files', '-0', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules'];

/** Files of a worktree that were staged and then changed again, unless the staged version is known to be the goal's. */
export async function onlyStaged({ store, change, now }: Source, landed = 'HEAD'): Promise<string[]> {
  const git = new Git(store.machine, { ...store.git.place, cwd: store.info.top, env: {} });
  const doubtful = (parseEdits(await git.text(UNSTAGED)).get('') ?? []).filter(({ path, before }) => {
    const known = change.git.when(path, before);
    const isGoals =
      known?.personEdits.length === 0 && (isSame(known.base, known.first) || change.git.merged.has(path));
    return before && !isGoals;
  });
  const paths = doubtful.map(({ path }) => path);
  const elsewhere = await Promise.all([
    listTree(git, 'HEAD', paths),
    listTree(git, landed, paths),
    store.list(treeIn('git', now), paths),
  ]);
  return doubtful.flatMap(({ path, before }) =>
    elsewhere.some((files) => isSame(files.get(path), before)) ? [] : path,
  );
}
