import { mergeVersions, readBlobs } from '../../git/blobs';
import type { Commit } from '../../git/history';
import { isPlainFile, isSame, type Edit, type Entry } from '../../git/trees';
import { laterNames, stepsOf } from '../checkpoints/steps';
import type { Held } from './held';
import type { Source } from './source';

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
  /** Before the agent's last run of commits to the file. */
  const found = new Map<string, Entry | null>();
  for (const { id } of commits)
    for (const { path, before } of edits.get(id) ?? []) {
      if (held.get(path)?.commit === id && tracks.has(path) && !merged.has(path)) pending.add(path);
      if (!agents.has(id)) pending.delete(path);
      if (pending.has(path)) found.set(path, before);
    }
  const overwritten = new Map<string, Entry | null>();
  for (const [path, version] of found) {
    const [part, { base } = { base: version }] = [held.get(path), when(path, version)];
    if (part?.base && !isSame(base, part.base) && (await lacksUncommitted(source, part, base)))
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
