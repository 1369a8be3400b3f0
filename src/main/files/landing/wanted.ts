import { hasChange, mergeVersions, type Versions } from '../../git/blobs';
import { isSame, listTree, type Edit, type Entry } from '../../git/trees';
import { onlyGainsLines } from '../change/shared-file';
import { laterNames, stepsOf } from '../checkpoints/steps';
import { treeIn } from '../checkpoints/store';
import type { Held, Holdings } from './held';
import type { Source } from './source';

/** What each file has yet to gain or lose, given how much of the goal's work the branch has. */

/** By path: the file as the merge takes it to be, and as it is to become. */
export type Wanted = Map<string, Edit>;

type Pair = Pick<Edit, 'before' | 'after'>;

interface Branch extends Pick<Holdings, 'held' | 'chosen'> {
  tree: string;
  passing: Map<string, string>;
  formerNames: Map<string, string>;
}

/** Names that a file had only for a while, each with its last. The review shows none of them, but a branch may have one. */
export async function passingNamesOf({ store, checkpoints, change }: Source): Promise<Map<string, string>> {
  const paths: string[] = [];
  change.git.tracks.forEach(({ base, now }, path) => {
    if (!base && !now) paths.push(path);
  });
  return paths.length > 0 ? laterNames(store, await stepsOf(store, 'git', checkpoints), paths) : new Map();
}

/** By the present name, the old one of each file that the person has renamed since the agent edited it. */
export function formerNamesOf({ change }: Source): Map<string, string> {
  const { tracks } = change.git;
  const names = new Map<string, string>();
  tracks.forEach(({ base, formerName }, path) => {
    if (base && formerName && !tracks.get(formerName)?.now) names.set(path, formerName);
  });
  return names;
}

const mergeIn = (
  { git, store }: Source,
  versions: Versions,
  favoured?: 'ours',
): Promise<Entry | null | undefined> => mergeVersions(git, store.info.path, versions, favoured);

export async function wantedOf(
  source: Source,
  branch: Branch,
  leftOut: Set<string>,
  untouchable: Set<string>,
): Promise<Wanted> {
  const { store, change, last } = source;
  const { held, chosen, passing, formerNames } = branch;
  const { tracks } = change.git;
  const onlyHeld = [...held.keys()].filter((path) => !tracks.has(path));
  const unchanged = await store.list(treeIn('git', last), onlyHeld);
  const renamed = new Map<string, string>();
  for (const { path, from } of change.git.changes) if (from && held.has(from)) renamed.set(path, from);
  const oldNameOf = (path: string): string | undefined => tracks.get(path)?.moved?.from ?? renamed.get(path);
  /** Of the files that the branch has under a new name. */
  const oldNames = new Map<string, string>();
  for (const [path, part] of held) {
    const from = oldNameOf(path) ?? oldNameOf(passing.get(path) ?? path);
    if (from !== undefined && held.has(from) && !part.base && !tracks.get(path)?.base)
      oldNames.set(path, from);
  }
  const movedAway = new Set(oldNames.values());

  function pairOf(path: string): Pair | null | Promise<Pair | null> {
    const [track, from] = [tracks.get(path), oldNames.get(path)];
    const former = formerNames.get(path) ?? path;
    const [part, kept] = [held.get(path) ?? held.get(former), chosen.get(path) ?? chosen.get(former)];
    const base = track ? track.base : (unchanged.get(path) ?? null);
    const after = track && !leftOut.has(path) ? track.now : base;
    // The agent committed a new file, and the one in the folder is now all the person's.
    if (part?.byAgent && !part.base && base && isSame(base, after) && !kept)
      return { before: part.result, after: null };
    if (leftOut.has(path)) {
      const left = withoutAgentsCommits(source, part, kept, passing.has(path));
      return from === undefined
        ? left
        : left.then((pair) => pair && withMergedWork(source, pair, from, chosen));
    }
    if (!part) return { before: base, after };
    if (movedAway.has(path) && !part.result && !after) return null;
    // What a renamed file's base has gained since, it has gained under its old name.
    const [then = null, now = null] =
      from === undefined ? [part.base, base] : [held.get(from)?.base, tracks.get(from)?.base];
    return beyondHeld(source, branch.tree, path, { base: then, ours: now, theirs: part.result }, after);
  }

  const wanted: Wanted = new Map();
  const isFormer = new Set(formerNames.values());
  for (const path of [...tracks.keys(), ...onlyHeld]) {
    if (!path.startsWith(store.info.scope) || untouchable.has(path) || isFormer.has(path)) continue;
    const found = pairOf(path);
    const pair = found instanceof Promise ? await found : found;
    if (!pair || isSame(pair.before, pair.after)) continue;
    wanted.set(path, { path, before: pair.before, after: pair.after });
    const former = formerNames.get(path);
    // Git carries an edit across a rename, and not a deletion.
    if (
      former &&
      pair.before &&
      !pair.after &&
      (await listTree(source.git, branch.tree, [former])).has(former)
    ) {
      wanted.delete(path);
      wanted.set(former, { path: former, before: pair.before, after: null });
    }
  }
  return wanted;
}

/** A file that is left out loses only the agent's own commits. What landed before them, or the person committed, stays. */
async function withoutAgentsCommits(
  source: Source,
  part: Held | undefined,
  chosen: Pick<Held, 'base' | 'result'> | undefined,
  isPassingName: boolean,
): Promise<Pair | null> {
  if (!part) return chosen && isPassingName ? { before: null, after: chosen.result } : null;
  if (!part.byAgent) return null;
  const after = chosen
    ? await mergeIn(source, { base: chosen.base, ours: part.base, theirs: chosen.result })
    : part.base;
  return after === undefined ? null : { before: part.result, after };
}

/** What was merged into a renamed file has joined the base under its old name, and is not the agent's to leave out. */
async function withMergedWork(
  source: Source,
  pair: Pair,
  from: string,
  chosen: Branch['chosen'],
): Promise<Pair> {
  const { git, store, change } = source;
  const [then, now] = [chosen.get(from)?.base, change.git.tracks.get(from)?.base];
  if (!change.git.merged.has(from) || !then || !now) return pair;
  const after = await mergeIn(source, { base: then, ours: now, theirs: pair.after });
  const isOnBranch =
    after && (await hasChange(git, store.info.path, pair.before, { before: pair.after, after }));
  return isOnBranch ? { ...pair, after } : pair;
}

/** `versions` lead from the base as the branch got it: ours to the present base, and theirs to what the branch got. */
async function beyondHeld(
  source: Source,
  tree: string,
  path: string,
  versions: Versions,
  after: Entry | null,
): Promise<Pair> {
  const before = await mergeIn(source, versions);
  if (before !== undefined) return { before, after };
  // Others wrote over lines that the branch has. The review lacks those now, so they go, unless the branch has moved on too.
  const { base: then, ours: now, theirs: landed } = versions;
  const isOverwritten = !now || !landed || !(await onlyGainsLines(source.store, landed, now));
  const alone = isOverwritten ? await mergeIn(source, { base: now, ours: then, theirs: after }) : undefined;
  if (alone !== undefined) {
    const onBranch = (await listTree(source.git, tree, [path])).get(path) ?? null;
    if ((await mergeIn(source, { base: landed, ours: onBranch, theirs: alone })) !== undefined)
      return { before: landed, after: alone };
  }
  return { before: (await mergeIn(source, versions, 'ours')) ?? null, after };
}
