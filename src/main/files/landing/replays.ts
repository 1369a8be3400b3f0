import { mergeVersions } from '../../git/blobs';
import { commitsIn, type Commit } from '../../git/history';
import type { Git } from '../../git/runner';
import { editsOfCommits, isSame, listTree, type Edit } from '../../git/trees';
import type { Track } from '../change/authorship';
import type { Source } from './source';

/** Recognises an edit that a rebase, a squash or a cherry-pick has made again. */

type Made = Edit & { commit: string };

export async function editsByPath(git: Git, commits: Commit[]): Promise<Map<string, Made[]>> {
  const ids = commits.map(({ id }) => id);
  const byPath = new Map<string, Made[]>();
  for (const [commit, edits] of await editsOfCommits(git, ids))
    for (const edit of edits) byPath.set(edit.path, [...(byPath.get(edit.path) ?? []), { ...edit, commit }]);
  return byPath;
}

/** Which of the goal's edits to the file a rebase, a squash or a cherry-pick has made again as `edit`. */
export async function replayedIn(
  { git, store }: Source,
  edit: Edit,
  originals: Made[],
): Promise<Made | undefined> {
  for (const original of originals) {
    if (!edit.after && original.after) continue;
    const versions = { base: original.before, ours: edit.before, theirs: original.after };
    const merged = await mergeVersions(git, store.info.path, versions);
    if (merged !== undefined && isSame(merged, edit.after)) return original;
  }
  return undefined;
}

/**
 * For a commit of `target` that was rebased or picked from one in the goal's folder, gives the file's track as
 * that one had it. Undefined unless the target still has all of that work.
 */
export function repeatsIn(
  source: Source,
  target: string | null,
  mostCommits: number,
): (commit: string, edit: Edit) => Promise<Track | undefined> {
  const { git, store, change, checkpoints } = source;
  const [start, ...heads] = checkpoints.map(({ head }) => head?.commit);
  const ids = (some: typeof heads): string[] => [...new Set(some)].filter((id) => typeof id === 'string');
  const readDropped = async (): Promise<Map<string, Made[]>> => {
    const commits = await commitsIn(git, ids(heads), ids([start, target]), [`--max-count=${mostCommits}`]);
    return editsByPath(git, commits);
  };
  // Both keep these, and somebody else's commit of the same change has others.
  const stampOf = (id: string): Promise<string> =>
    store.recall('small', `stamp ${id}`, () =>
      git.line(['log', '-1', '--no-show-signature', '--format=%ae %at %s', id]),
    );
  let dropped: Promise<Map<string, Made[]>> | undefined;

  return async (commit, edit) => {
    const { path } = edit;
    if (!target || !edit.after || !change.git.tracks.has(path)) return undefined;
    const first = await replayedIn(source, edit, (await (dropped ??= readDropped())).get(path) ?? []);
    const seen = first && change.git.when(path, first.after);
    const then = seen && change.git.unmerged(seen);
    if (!first || !then?.agent || (await stampOf(first.commit)) !== (await stampOf(commit))) return undefined;
    // The commits before it may not have come along, and a later one may have reverted it.
    const ours = (await listTree(git, target, [path])).get(path) ?? null;
    const whole = await mergeVersions(git, store.info.path, { base: then.base, ours, theirs: then.now });
    return whole && isSame(whole, ours) ? then : undefined;
  };
}
