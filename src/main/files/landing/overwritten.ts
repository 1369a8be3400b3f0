import { mergeVersions, readBlobs } from '../../git/blobs';
import { exists, type Commit } from '../../git/history';
import { isPlainFile, isSame, listTree, type Edit, type Entry } from '../../git/trees';
import { laterNames, stepsOf } from '../checkpoints/steps';
import type { Held } from './held';
import { hasLandedSince, type Source } from './source';

/**
 * The agent may have deleted or written over others' uncommitted work, and committed that. To take its commit back
 * must not put that work on the branch, which never had it.
 */

/** Sets `committed` on each such file of `held`. `commits` are the branch's, children first. */
export async function noteOverwritten(
  source: Source,
  held: Map<string, Held>,
  commits: Commit[],
  edits: Map<string, Edit[]>,
): Promise<void> {
  const { store, checkpoints, change } = source;
  const { when, merged, tracks } = change.git;
  const agents = new Set(checkpoints.flatMap((one) => one.commits ?? []));
  const pending = new Set<string>();
  /** The first of the agent's last run of commits to the file, and what it found. A landing ends a run. */
  const found = new Map<string, { id: string; before: Entry | null }>();
  const hasLanded = (id: string, path: string): boolean => hasLandedSince(source, id, path, true);
  for (const { id } of commits)
    for (const { path, before } of edits.get(id) ?? []) {
      const later = found.get(path);
      if (held.get(path)?.commit === id && tracks.has(path) && !merged.has(path)) pending.add(path);
      if (!agents.has(id) || (later && hasLanded(id, path) !== hasLanded(later.id, path)))
        pending.delete(path);
      if (pending.has(path)) found.set(path, { id, before });
    }
  const overwritten = new Map<string, Entry | null>();
  for (const [path, { id, before }] of found) {
    const [part, { base } = { base: before }] = [held.get(path), when(path, before)];
    if (!part?.base || isSame(base, part.base)) continue;
    if ((await lacksUncommitted(source, part, base)) && (await wasAtHead(source, id, path, before)))
      overwritten.set(path, base);
  }
  if (overwritten.size === 0) return;
  // A renamed file took that work into the commit.
  const steps = (await stepsOf(store, 'git', checkpoints)).filter(({ isUndo }) => !isUndo);
  const names = await laterNames(store, steps, [...overwritten.keys()]);
  for (const [path, base] of overwritten) {
    const part = held.get(path);
    if (part && !names.has(path)) part.committed = { base };
  }
}

/** As the turn that made `commit` began. After an amend or a squash, its parent lacks what the person had committed. */
async function wasAtHead(
  { git, checkpoints }: Source,
  commit: string,
  path: string,
  version: Entry | null,
): Promise<boolean> {
  const at = checkpoints.findIndex(({ commits }) => commits?.includes(commit));
  const head = checkpoints.slice(0, at).findLast((one) => one.head?.commit !== checkpoints[at]?.head?.commit)
    ?.head?.commit;
  if (!head || !(await exists(git, head))) return false;
  return isSame((await listTree(git, head, [path])).get(path), version);
}

/** Whether the agent's commit has none of the lines that nobody had committed. */
async function lacksUncommitted(
  { git }: Source,
  { base, result }: Held,
  committed: Entry | null,
): Promise<boolean> {
  if (!result) return true;
  if (![base, result, committed ?? base].every(isPlainFile)) return false;
  const versions = [base, result, committed].filter((version) => version !== null);
  const blobs = await readBlobs(
    git,
    versions.map(({ id }) => id),
  );
  const [inFolder = [], inCommit, earlier] = blobs.map(
    (blob) => new Set(blob?.toString('latin1').match(/.+/g)),
  );
  const uncommitted = [...inFolder].filter((line) => !earlier?.has(line));
  return uncommitted.length > 0 && !uncommitted.some((line) => inCommit?.has(line));
}

/** `edit` leads to the file as the folder has it, and the result to that without the uncommitted work. */
export async function asCommitted(
  { git, store, change }: Source,
  edit: Edit,
  { committed }: Held,
): Promise<Edit> {
  const base = change.git.tracks.get(edit.path)?.base;
  if (!committed || !base || !edit.after) return edit;
  const after = await mergeVersions(git, store.info.path, { base, ours: committed.base, theirs: edit.after });
  return after === undefined ? edit : { ...edit, after };
}
