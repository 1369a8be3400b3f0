import { mergeVersions } from '../../git/blobs';
import { contains, exists } from '../../git/history';
import { partsOf, type Hunk, type Parts, type Trace } from '../../git/hunks';
import { isSame, listTree, versionOf, type Edit, type Entry } from '../../git/trees';
import { lastTakenBack, laterNames, stepsOf, type Step } from '../checkpoints/steps';
import type { Holdings } from './held';
import { agentsCommitsIn, hasLandedSince, tipsIn, type Source } from './source';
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
  /** Those that the file has had since. */
  names: string[];
}

/** Leads from a file as it was committed to the same with the work that the agent found in it. */
interface Uncommitted extends Pick<Edit, 'before' | 'after'> {
  /** The step in which the agent found it, and the commit that the folder stood on. */
  at: number;
  head: string | null;
}

interface Committed {
  version: Entry | null;
  /** Null for a merge's other side. */
  commit: string | null;
  /** Only the agent put it there. */
  isSwept: boolean;
}

interface Story {
  works: Uncommitted[];
  committed: Committed[];
  /** The step in which the file was last taken back. */
  takenBackAt: number;
}

/** Of the wanted edits, those that would bring such work back. */
export async function overwrittenIn(
  source: Source,
  { held, edits }: Pick<Holdings, 'held' | 'edits'>,
  wanted: Wanted,
  leftOut: Set<string>,
): Promise<Map<string, Overwritten>> {
  const paths = new Set([...wanted.keys()].filter((path) => held.has(path)));
  if (paths.size === 0) return new Map();
  const steps = await stepsOf(source.store, 'git', source.checkpoints);
  const uncommitted = await uncommittedIn(source, steps, paths);
  const firstNames = await firstNamesOf(source, steps, [...uncommitted.keys()]);
  const committed = await committedVersions(source, steps, edits, firstNames);
  const takenBack = lastTakenBack(steps, uncommitted);
  const found = new Map<string, Overwritten>();
  for (const [path, works] of uncommitted) {
    const edit = wanted.get(path);
    const takenBackAt = leftOut.has(path) ? steps.length : (takenBack.get(path) ?? -1);
    const story = { works, committed: committed.get(path) ?? [], takenBackAt };
    const result = edit && (await withoutWorks(source, edit, story));
    if (!result) continue;
    const names = [...firstNames].flatMap(([name, first]) => (first.includes(path) ? name : []));
    found.set(path, { ...result, names });
  }
  return found;
}

/** Null where none of them would come back. */
async function withoutWorks(
  source: Source,
  edit: Edit,
  story: Story,
): Promise<Omit<Overwritten, 'names'> | null> {
  const { git, store, goal } = source;
  const { works, committed, takenBackAt } = story;
  for (const [at, work] of works.entries()) {
    const isTakenBack = takenBackAt > work.at;
    // Once the overwrite has landed, the agent writes such lines anew. Before that, it may just have stashed them.
    if (!isTakenBack && goal.landings.some(({ checkpointCount }) => checkpointCount > work.at + 1)) continue;
    const parts = await partsOf(git, work);
    const [had, gets] = await Promise.all([parts.tracesIn(edit.before), parts.tracesIn(edit.after)]);
    const returning = [...gets].filter((trace) => !had.has(trace) && (isTakenBack || trace.line !== null));
    if (returning.length === 0) continue;
    const [swept, chosen] = [new Set<Trace>(), new Set<Trace>()];
    for (const { version, isSwept } of committed)
      for (const trace of isSame(version, work.before) ? [] : await parts.tracesIn(version))
        (isSwept ? swept : chosen).add(trace);
    const hunks = new Set(returning.flatMap((one) => (swept.has(one) || chosen.has(one) ? [] : one.hunk)));
    if (hunks.size === 0) continue;
    const touches = (traces: Set<Trace>): boolean => [...traces].some(({ hunk }) => hunks.has(hunk));
    const isInDoubt = touches(chosen) || (await wasAccepted(source, work, parts, hunks, committed));
    const versions = { base: work.after, ours: await parts.without(hunks), theirs: edit.after };
    const after = isInDoubt ? undefined : await mergeVersions(git, store.info.path, versions);
    if (!isTakenBack && (after === undefined || touches(swept))) continue;
    if (after === undefined) return { after, takesSwept: false };
    // What stood there before may be earlier work that nobody committed either.
    const rest = await withoutWorks(source, { ...edit, after }, { ...story, works: works.toSpliced(at, 1) });
    return { after: rest ? rest.after : after, takesSwept: touches(swept) || Boolean(rest?.takesSwept) };
  }
  return null;
}

/** Whether the person has since committed or landed what the agent made of those hunks. It may only have reformatted them. */
async function wasAccepted(
  { git }: Source,
  { head }: Uncommitted,
  parts: Parts,
  hunks: Set<Hunk>,
  committed: Committed[],
): Promise<boolean> {
  for (const { version, commit, isSwept } of committed) {
    if (isSwept || !commit || !(await parts.isChangedIn(version, hunks))) continue;
    if (!head || !(await contains(git, head, commit))) return true;
  }
  return false;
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
    const head = checkpoints[at]?.head?.commit ?? null;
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
      if (!isSame(before, base))
        found.set(path, [...(found.get(path) ?? []), { before, after: base, at, head }]);
    }
  }
  return found;
}

/** For these files under each name that they have had since, which of `paths` they were. */
async function firstNamesOf(
  { store }: Source,
  steps: Step[],
  paths: string[],
): Promise<Map<string, string[]>> {
  const firstNames = new Map(paths.map((path) => [path, [path]]));
  for (const step of steps.filter(({ isUndo }) => !isUndo))
    for (const [from, to] of await laterNames(store, [step], [...firstNames.keys()]))
      firstNames.set(to, [...new Set([...(firstNames.get(to) ?? []), ...(firstNames.get(from) ?? [])])]);
  return firstNames;
}

/** By path: each version that the branch has had, under any later name too, or that others committed. */
async function committedVersions(
  source: Source,
  steps: Step[],
  edits: Holdings['edits'],
  firstNames: Map<string, string[]>,
): Promise<Map<string, Committed[]>> {
  if (firstNames.size === 0) return new Map();
  const { git, checkpoints } = source;
  const found = new Map([...firstNames.keys()].map((path): [string, Committed[]] => [path, []]));
  const add = (name: string, version: Entry | null, commit: string | null, isSwept = false): void => {
    for (const path of version ? (firstNames.get(name) ?? []) : [name])
      found.get(path)?.push({ version, commit, isSwept });
  };

  const agents = agentsCommitsIn(checkpoints);
  for (const [id, made] of edits)
    for (const { path, after } of made)
      if (firstNames.has(path))
        add(path, after, id, agents.has(id) && !hasLandedSince(source, id, path, true));
  // An amend or a reset may have taken others' commits off the branch, and a merge may have kept none of one.
  const names = [...firstNames.keys()];
  for (const id of tipsIn(checkpoints)) {
    if (agents.has(id) || edits.has(id) || !(await exists(git, id))) continue;
    const versions = await listTree(git, id, names);
    for (const name of names) add(name, versions.get(name) ?? null, id);
  }
  for (const { path, after } of steps.flatMap(({ merged }) => merged)) add(path, after, null);
  return found;
}
