import { mergeVersions } from '../../git/blobs';
import { exists } from '../../git/history';
import { partsOf, type Trace } from '../../git/hunks';
import { isSame, listTree, versionOf, type Edit, type Entry } from '../../git/trees';
import { laterNames, stepsOf, type Step } from '../checkpoints/steps';
import type { Holdings } from './held';
import { hasLandedSince, tipsIn, type Source } from './source';
import type { Wanted } from './wanted';

/**
 * The agent may have deleted or written over others' uncommitted work. To take the agent's change back must not put
 * that work on the branch, which never had it.
 */

export interface Overwritten {
  /** The file as it is to become, without that work. Undefined where the goal's lines cannot be parted from it. */
  after: Entry | null | undefined;
  /** That also takes off the branch some lines of the same work, which the agent had committed. */
  takesSwept: boolean;
}

/** Leads from a file as it was committed to the same with the work that the agent found in it. */
type Uncommitted = Pick<Edit, 'before' | 'after'>;

interface Committed {
  version: Entry | null;
  /** Only the agent put it there. */
  isSwept: boolean;
}

/** Of the wanted edits, those that would bring such work back. */
export async function overwrittenIn(
  source: Source,
  { held, edits }: Pick<Holdings, 'held' | 'edits'>,
  wanted: Wanted,
): Promise<Map<string, Overwritten>> {
  const paths = new Set([...wanted.keys()].filter((path) => held.has(path)));
  if (paths.size === 0) return new Map();
  const steps = await stepsOf(source.store, 'git', source.checkpoints);
  const uncommitted = await uncommittedIn(source, steps, paths);
  const committed = await committedVersions(source, steps, edits, [...uncommitted.keys()]);
  const found = new Map<string, Overwritten>();
  for (const [path, works] of uncommitted) {
    const edit = wanted.get(path);
    const result = edit && (await withoutWorks(source, edit, works, committed.get(path) ?? []));
    if (result) found.set(path, result);
  }
  return found;
}

/** Null where none of them would come back. */
async function withoutWorks(
  source: Source,
  edit: Edit,
  works: Uncommitted[],
  committed: Committed[],
): Promise<Overwritten | null> {
  const { git, store } = source;
  for (const [at, work] of works.entries()) {
    const parts = await partsOf(git, work);
    const [had, gets] = await Promise.all([parts.tracesIn(edit.before), parts.tracesIn(edit.after)]);
    const returning = [...gets].filter((trace) => !had.has(trace));
    if (returning.length === 0) continue;
    const [swept, chosen] = [new Set<Trace>(), new Set<Trace>()];
    for (const { version, isSwept } of committed)
      for (const trace of isSame(version, work.before) ? [] : await parts.tracesIn(version))
        (isSwept ? swept : chosen).add(trace);
    const hunks = new Set(returning.flatMap((one) => (swept.has(one) || chosen.has(one) ? [] : one.hunk)));
    if (hunks.size === 0) continue;
    const touches = (traces: Set<Trace>): boolean => [...traces].some(({ hunk }) => hunks.has(hunk));
    const versions = { base: work.after, ours: await parts.without(hunks), theirs: edit.after };
    const after = touches(chosen) ? undefined : await mergeVersions(git, store.info.path, versions);
    if (after === undefined) return { after, takesSwept: false };
    // What stood there before may be earlier work that nobody committed either.
    const rest = await withoutWorks(source, { ...edit, after }, works.toSpliced(at, 1), committed);
    return { after: rest ? rest.after : after, takesSwept: touches(swept) || Boolean(rest?.takesSwept) };
  }
  return null;
}

/** By path, oldest first: the work that each file had when the agent next wrote it. */
async function uncommittedIn(
  { git, store, change, checkpoints }: Source,
  steps: Step[],
  paths: Set<string>,
): Promise<Map<string, Uncommitted[]>> {
  const baseOf = (path: string, version: Entry | null): Entry | null =>
    (change.git.when(path, version) ?? { base: version }).base;
  const found = new Map<string, Uncommitted[]>();
  const seen = new Set<string>();
  for (const [at, { by, edits, trees }] of steps.entries()) {
    const written = (by === 'agent' || by === 'unsure' || by === 'check' ? edits : []).flatMap((edit) => {
      if (!paths.has(edit.path)) return [];
      const base = baseOf(edit.path, edit.before);
      const key = `${versionOf(base)}\0${edit.path}`;
      return !seen.has(key) && seen.add(key) ? { path: edit.path, base } : [];
    });
    const head = checkpoints[at]?.head?.commit;
    if (written.length === 0 || (head && !(await exists(git, head)))) continue;
    const inHead = async (names: string[]): Promise<Map<string, Entry>> =>
      head ? listTree(git, head, names) : new Map();
    const versions = await inHead(written.map(({ path }) => path));
    // A file that the person has renamed was committed under its old name.
    const mayBeRenamed = head && written.some(({ path, base }) => base && !versions.has(path));
    const oldNames = mayBeRenamed ? await store.renames([head, trees[0]], git) : new Map<string, string>();
    const renamed = await inHead([...oldNames.values()]);
    for (const { path, base } of written) {
      const name = oldNames.get(path) ?? path;
      const before = baseOf(name, versions.get(name) ?? renamed.get(name) ?? null);
      if (!isSame(before, base)) found.set(path, [...(found.get(path) ?? []), { before, after: base }]);
    }
  }
  return found;
}

/** By path: each version that the branch has had, under any later name too, or that others committed. */
async function committedVersions(
  source: Source,
  steps: Step[],
  edits: Holdings['edits'],
  paths: string[],
): Promise<Map<string, Committed[]>> {
  if (paths.length === 0) return new Map();
  const { git, store, checkpoints } = source;
  const firstNames = new Map(paths.map((path) => [path, [path]]));
  for (const step of steps.filter(({ isUndo }) => !isUndo))
    for (const [from, to] of await laterNames(store, [step], [...firstNames.keys()]))
      firstNames.set(to, [...(firstNames.get(to) ?? []), ...(firstNames.get(from) ?? [])]);
  const found = new Map(paths.map((path) => [path, new Map<string, Committed>()]));
  const add = (name: string, version: Entry | null, isSwept: boolean): void => {
    for (const path of version ? (firstNames.get(name) ?? []) : [name])
      found.get(path)?.set(`${versionOf(version)} ${isSwept}`, { version, isSwept });
  };

  const agents = new Set(checkpoints.flatMap(({ commits }) => commits ?? []));
  for (const [id, made] of edits)
    for (const { path, after } of made)
      if (firstNames.has(path)) add(path, after, agents.has(id) && !hasLandedSince(source, id, path, true));
  // An amend or a reset may have taken others' commits off the branch, and a merge may have kept none of one.
  const names = [...firstNames.keys()];
  for (const id of tipsIn(checkpoints)) {
    if (agents.has(id) || edits.has(id) || !(await exists(git, id))) continue;
    const versions = await listTree(git, id, names);
    for (const name of names) add(name, versions.get(name) ?? null, false);
  }
  for (const { path, after } of steps.flatMap(({ merged }) => merged)) add(path, after, false);
  return new Map([...found].map(([path, versions]) => [path, [...versions.values()]]));
}
