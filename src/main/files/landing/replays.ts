import { hasChange, mergeVersions } from '../../git/blobs';
import type { Commit } from '../../git/history';
import type { Git } from '../../git/runner';
import { editsOfCommits, isSame, listTree, type Edit } from '../../git/trees';
import type { Track } from '../change/authorship';
import type { Source } from './source';

/** Recognises an edit that a rebase, a squash or a cherry-pick has made again. */

export type Made = Edit & { commit: string };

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
  dropped: Commit[],
): (edit: Edit) => Promise<Track | undefined> {
  const { git, store, change } = source;
  let originals: Promise<Map<string, Made[]>> | undefined;

  return async (edit) => {
    const { path } = edit;
    if (!target || !edit.after || !change.git.tracks.has(path)) return undefined;
    const first = await replayedIn(
      source,
      edit,
      (await (originals ??= editsByPath(git, dropped))).get(path) ?? [],
    );
    const seen = first && change.git.when(path, first.after);
    const then = seen && change.git.unmerged(seen);
    if (!then?.agent) return undefined;
    // The commits before it may not have come along, and a later one may have reverted it.
    const ours = (await listTree(git, target, [path])).get(path) ?? null;
    const isWhole =
      ours && (await hasChange(git, store.info.path, ours, { before: then.base, after: then.now }));
    return isWhole ? then : undefined;
  };
}
