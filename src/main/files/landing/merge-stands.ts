import { mergeVersions } from '../../git/blobs';
import { commitsIn } from '../../git/history';
import { editsOfCommits, isSame, listTree } from '../../git/trees';
import type { Track } from '../change/authorship';
import type { Source } from './source';

/** Whether a branch still has the work of a pull request that was merged. */

const MAX_COMMITS_READ = 2000;

/** `unclear`: the work's lines are neither as it found them nor as it left them. */
type Share = 'some' | 'none' | 'unclear';

/** False where the merge of `pushed` was reverted, or went into another branch. */
export async function mergeStands(
  source: Source,
  target: string,
  pushed: string,
  tracks: Map<string, Track>,
): Promise<boolean> {
  const atTip = await shareIn(source, target, tracks);
  if (atTip !== 'unclear') return atTip === 'some';
  // The lines may have been changed in review, after the merge or after its revert. Only the history tells.
  const flags = ['--first-parent', `--max-count=${MAX_COMMITS_READ}`];
  const commits = await commitsIn(source.git, [target], [pushed], flags);
  const edits = await editsOfCommits(
    source.git,
    commits.map(({ id }) => id),
  );
  let wasWithout = false;
  for (const { id } of commits) {
    if (!edits.get(id)?.some(({ path }) => tracks.has(path))) continue;
    const share = await shareIn(source, id, tracks);
    if (share === 'none') wasWithout = true;
    else if (wasWithout || share === 'some') return !wasWithout;
  }
  return true;
}

/** By what taking the work out of the commit would do. */
async function shareIn({ git, store }: Source, commit: string, tracks: Map<string, Track>): Promise<Share> {
  const present = await listTree(git, commit, [...tracks.keys()]);
  let share: Share = 'none';
  for (const [path, { base, now }] of tracks) {
    const ours = present.get(path) ?? null;
    const without = await mergeVersions(git, store.info.path, { base: now, ours, theirs: base });
    if (without === undefined) share = 'unclear';
    else if (!isSame(without, ours)) return 'some';
  }
  return share;
}
