import { Git } from '../../git/runner';
import { isSame, listTree, parseEdits, type Edit } from '../../git/trees';
import type { Track } from '../change/authorship';
import { treeIn } from '../checkpoints/store';
import type { Source } from '../landing/source';
import { stagedInTurns } from '../landing/staged-in-turns';

const UNSTAGED = ['diff-files', '-0', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules'];

/** Files of a worktree that were staged and then changed again, unless the staged version is known to be the goal's. */
export async function onlyStaged(source: Source, landed = 'HEAD'): Promise<string[]> {
  const { store, change, now } = source;
  const { tracks, when, merged } = change.git;
  const git = new Git(store.machine, { ...store.git.place, cwd: store.info.top, env: {} });
  const staged = (parseEdits(await git.text(UNSTAGED)).get('') ?? []).filter(({ before }) => before);
  const unseen = staged.flatMap(({ path, before }) => (when(path, before) ? [] : { path, after: before }));
  const drafts = await stagedInTurns(source, unseen);
  // `git mv` stages a version that the goal started from.
  const started = new Set(unseen.length > 0 ? [...tracks.values()].map(({ first }) => first?.id) : []);
  const hasOnlyGoalsWork = (path: string, { personEdits, base, first }: Track): boolean =>
    personEdits.length === 0 && (isSame(base, first) || merged.has(path));
  const isGoals = ({ path, before }: Edit): boolean => {
    const known = when(path, before);
    if (known) return hasOnlyGoalsWork(path, known);
    const track = tracks.get(path);
    return (drafts.has(path) || started.has(before?.id ?? '')) && (!track || hasOnlyGoalsWork(path, track));
  };
  const doubtful = staged.filter((edit) => !isGoals(edit));
  const paths = doubtful.map(({ path }) => path);
  // A merge that is under way has staged the other side's versions.
  const commits = ['HEAD', landed, ...(now.head?.merging ? [now.head.merging] : [])];
  const elsewhere = await Promise.all([
    ...commits.map((commit) => listTree(git, commit, paths)),
    store.list(treeIn('git', now), paths),
  ]);
  return doubtful.flatMap(({ path, before }) =>
    elsewhere.some((files) => isSame(files.get(path), before)) ? [] : path,
  );
}
