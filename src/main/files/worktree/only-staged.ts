import type { Checkpoint } from '../../../shared/checkpoint';
import { Git } from '../../git/runner';
import { isSame, listTree, parseEdits, type Edit } from '../../git/trees';
import type { Track } from '../change/authorship';
import { treeIn } from '../checkpoints/store';
import type { Source } from '../landing/source';

const UNSTAGED = ['diff-files', '-0', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules'];

/** Files of a worktree that were staged and then changed again, unless the staged version is known to be the goal's. */
export async function onlyStaged(source: Source, landed = 'HEAD'): Promise<string[]> {
  const { store, change, checkpoints, now } = source;
  const { tracks, when, merged } = change.git;
  const git = new Git(store.machine, { ...store.git.place, cwd: store.info.top, env: {} });
  const staged = (parseEdits(await git.text(UNSTAGED)).get('') ?? []).filter(({ before }) => before);
  const times = staged.some(({ path, before }) => !when(path, before)) ? await writeTimesIn(git) : null;
  const hasOnlyGoalsWork = (path: string, { personEdits, base, first }: Track): boolean =>
    personEdits.length === 0 && (isSame(base, first) || merged.has(path));
  const isGoals = ({ path, before }: Edit): boolean => {
    const known = when(path, before);
    if (known) return hasOnlyGoalsWork(path, known);
    // No checkpoint sees what the agent stages and changes again within one turn.
    const track = tracks.get(path);
    return isGoalsTime(checkpoints, times?.get(path)) && (!track || hasOnlyGoalsWork(path, track));
  };
  const doubtful = staged.filter((edit) => !isGoals(edit));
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

/** When each staged version was written to its file. Zero for one that never was, as after `git add -p`. */
async function writeTimesIn(git: Git): Promise<Map<string, number>> {
  const printed = await git.text(['ls-files', '-z', '--debug']);
  const entries = printed.matchAll(/([^\0]+)\0 {2}ctime: (.*)\n {2}mtime: (.*)\n(?:.*\n){3}/gy);
  const times = new Map<string, number>();
  for (const [, path = '', ...stamps] of entries) times.set(path, Math.max(...stamps.map(millisecondsOf)));
  return times;
}

function millisecondsOf(stamp: string): number {
  const [seconds, nanoseconds] = stamp.split(':');
  return Number(seconds) * 1000 + Number(nanoseconds) / 1e6;
}

/** Whether the files were next read at the start or after a turn, and so not from the person's hands. */
function isGoalsTime(checkpoints: Checkpoint[], time: number | undefined): boolean {
  const next = time ? checkpoints.find(({ readAt = 0 }) => readAt >= time) : undefined;
  return checkpoints.some(
    ({ by, readAt }) => next && readAt === next.readAt && (by === 'start' || by === 'agent'),
  );
}
