import { mergeVersions } from '../../git/blobs';
import type { Commit } from '../../git/history';
import { isSame, type Edit, type Entry } from '../../git/trees';
import { laterNames, stepsOf } from '../checkpoints/steps';
import type { Held } from './held';
import type { Source } from './source';

/** A file that the agent's commit deleted may have had uncommitted work of others. It comes back to the branch without that. */

/** Sets `committedBase` on each such file of `held`. `commits` are the branch's, children first. */
export async function noteCommittedBases(
  { store, checkpoints, change }: Source,
  held: Map<string, Held>,
  commits: Commit[],
  edits: Map<string, Edit[]>,
): Promise<void> {
  const { when, merged } = change.git;
  const agents = new Set(checkpoints.flatMap((one) => one.commits ?? []));
  const pending = new Set<string>();
  const bases = new Map<string, Entry | null>();
  for (const { id } of commits)
    for (const { path, before } of edits.get(id) ?? []) {
      const part = held.get(path);
      if (part?.commit === id && !part.result && !merged.has(path)) pending.add(path);
      if (!pending.delete(path) || !agents.has(id)) continue;
      const known = when(path, before);
      bases.set(path, known ? known.base : before);
      // No checkpoint saw this version, so an earlier commit of the same turn may have made it.
      if (!known) pending.add(path);
    }
  const differing = [...bases].filter(([path, base]) => base && !isSame(base, held.get(path)?.base));
  if (differing.length === 0) return;
  // A renamed file took that work into the commit.
  const steps = await stepsOf(store, 'git', checkpoints);
  const names = await laterNames(
    store,
    steps.filter(({ isUndo }) => !isUndo),
    differing.map(([path]) => path),
  );
  for (const [path, base] of differing) {
    const part = held.get(path);
    if (part && base && !names.has(path)) part.committedBase = base;
  }
}

/** `edit` brings the file back as the folder has it. `base` is that version without the goal's work. */
export async function asCommitted(
  { git, store }: Source,
  edit: Edit,
  base: Entry | null,
  committedBase: Entry,
): Promise<Edit> {
  const versions = { base, ours: committedBase, theirs: edit.after };
  return { ...edit, after: (await mergeVersions(git, store.info.path, versions)) ?? edit.after };
}
