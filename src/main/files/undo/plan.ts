import type { Checkpoint, Undo } from '../../../shared/checkpoint';
import type { ChangedFile } from '../../../shared/proof';
import { isPlainFile, isSame } from '../../git/trees';
import { liesIn } from '../../system/file-system/names';
import { tracksOf } from '../change/authorship';
import { fromFolder } from '../change/change';
import { spanOf } from '../change/rounds';
import { BITS, EXTRAS, LINKED, pathOf, type FileEdit, type Version } from '../checkpoints/entries';
import { laterNames, stepsOf, type Step } from '../checkpoints/steps';
import type { Store } from '../checkpoints/store';
import { heirsOf } from './heirs';
import { isByOthers, reversalsOf, type Reversal } from './reversals';
import { strandedBy } from './stranded';

/** What an undo would do to the last checkpoint. Its paths start at the goal's folder. */
export interface UndoPlan {
  /** The files with the undo made. */
  tree: string;
  files: ChangedFile[];
  /** Files that the person has changed since. */
  edited: string[];
  /** Files where later work depends on what would be undone. */
  conflicts: string[];
  /** Files that the store cannot put back, or that may hold the person's edit. */
  kept: string[];
}

export function filesOf({ info }: Store, edits: FileEdit[]): ChangedFile[] {
  const files = new Map<string, ChangedFile['change']>();
  for (const { path, before, after } of edits)
    if (!path.startsWith(BITS)) files.set(pathOf(path), !before ? 'added' : after ? 'modified' : 'deleted');
    else if (!files.has(pathOf(path))) files.set(pathOf(path), 'modified');
  return [...files.keys()]
    .filter((path) => path.startsWith(info.scope))
    .map((path) => ({ path: fromFolder(info.prefix, path), change: files.get(path) ?? 'modified' }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A file that is too large to store, or lies behind a link. */
export const isBeyondReach = (key: string, ...versions: (Version | null)[]): boolean =>
  key.startsWith(LINKED) || versions.some((version) => version?.large);

/** In the person's own folder, a file that changed only while the checks ran may be their edit, and stays. */
export async function planUndo(
  store: Store,
  checkpoints: Checkpoint[],
  undo: Undo,
  isWorktree: boolean,
): Promise<UndoPlan> {
  const steps = await stepsOf(store, 'disk', checkpoints);
  const stories = storiesIn(steps);
  const found: Omit<UndoPlan, 'tree' | 'files'> = { edited: [], conflicts: [], kept: [] };
  const edits: FileEdit[] = [];
  const passing: Pick<Reversal, 'path' | 'from'>[] = [];
  const { reversals, unsure } = await reversalsOf(store, checkpoints, steps, undo);
  if (undo.kind === 'revert')
    found.conflicts = await renamedSince(store, checkpoints, steps, undo.round, reversals);
  for (const { path: key, before, after, from, isOutput, isDisputed } of reversals) {
    const story = stories.get(key) ?? [];
    const present = story.length > 0 ? (story.at(-1)?.edit.after ?? null) : after;
    const path = pathOf(key);
    if (!path.startsWith(store.info.scope) || (isOutput && !isWorktree)) continue;
    if (isDisputed && !isSame(before, present)) found.conflicts.push(path);
    const isEdited = isEditedIn(story.filter(({ step }) => step >= from));
    if (isEdited && !before && !present) passing.push({ path: key, from });
    if (isDisputed || isSame(before, after) || isSame(before, present)) continue;
    if (isBeyondReach(key, before, after, present)) found.kept.push(path);
    else if (isSame(after, present) && (!isEdited || isOutput))
      edits.push({ path: key, before: present, after: before });
    else if (isOutput || key.startsWith(BITS)) continue;
    else if (isEdited) found.edited.push(path);
    else {
      const merged = await store.merge({ base: after, ours: present, theirs: before });
      if (merged === undefined) found.conflicts.push(path);
      else edits.push({ path: key, before: present, after: merged });
    }
  }
  found.edited = [...found.edited, ...(await heirsOf(store, steps, passing, edits))];
  const planned = new Set(unsure.length > 0 ? edits.map(({ path }) => pathOf(path)) : []);
  found.kept = [...found.kept, ...unsure.filter((path) => !planned.has(path))];
  return finished(store, checkpoints, edits, found);
}

/** The present names of that round's files, where they have others by now. The revert would miss its work there. */
async function renamedSince(
  store: Store,
  checkpoints: Checkpoint[],
  steps: Step[],
  round: number,
  reversals: Reversal[],
): Promise<string[]> {
  const [then, now] = [spanOf(round, checkpoints).at(-1), checkpoints.at(-1)];
  if (!then || !now || then.tree === now.tree) return [];
  const own = reversals.filter(
    ({ path, before, after, isOutput }) => !isSame(before, after) && !isOutput && !path.startsWith(EXTRAS),
  );
  const written = own.flatMap(({ path, after }) => (after ? path : []));
  const names = await laterNames(store, steps.slice(checkpoints.indexOf(then)), written);
  // A file may also have been copied in one round, and deleted in another.
  const added = new Set(own.flatMap(({ path, before }) => (before ? [] : path)));
  for (const [to, from] of added.size > 0 ? await store.renames([then.tree, now.tree]) : [])
    if (added.has(from)) names.set(from, to);
  // Under a name that the round had taken away, the revert sees the file itself.
  const removed = new Set(own.flatMap(({ path, after }) => (after ? [] : path)));
  const others = [...names].flatMap(([from, to]) => (to === from || removed.has(to) ? [] : to));
  const present = await store.list(now.tree, others);
  return others.filter((path) => present.has(path));
}

/** Takes out the agent's work since the files were last `best`, and nothing else. With a conflict, it takes out nothing. */
export async function planDiscard(
  store: Store,
  checkpoints: Checkpoint[],
  best: string,
): Promise<UndoPlan & { stuck: string[] }> {
  // What a revert or a restore left is the person's choice, whoever wrote it.
  const span = checkpoints.slice(
    Math.max(
      0,
      checkpoints.findLastIndex((one) => one.tree === best || one.undo),
    ),
  );
  const { tracks } = await tracksOf(store, await stepsOf(store, 'disk', span), 'discard');
  const all = [...tracks]
    .filter(([key, { base, now }]) => !isSame(base, now) && pathOf(key).startsWith(store.info.scope))
    .map(([path, { base, now }]) => ({ path, before: now, after: base }));
  const beyond = new Set(all.filter(({ path, before, after }) => isBeyondReach(path, before, after)));
  const kept = [...beyond].map(({ path }) => pathOf(path));
  const plan = await finished(
    store,
    checkpoints,
    all.filter((edit) => !beyond.has(edit)),
    { edited: [], conflicts: [], kept },
  );
  const stuck = [...beyond].flatMap(({ path, after }) =>
    after ? fromFolder(store.info.prefix, pathOf(path)) : [],
  );
  if (plan.conflicts.length > 0) return { ...plan, tree: checkpoints.at(-1)?.tree ?? best, files: [], stuck };
  return { ...plan, stuck };
}

/** A file's permission bits go with it, whoever set them, so that an undo of this brings both back. */
async function withBitsOfRemoved(store: Store, tree: string, edits: FileEdit[]): Promise<FileEdit[]> {
  const bits = await store.list(tree, [BITS]);
  if (bits.size === 0) return edits;
  for (const { path } of edits) bits.delete(path);
  return edits.flatMap((edit) => {
    const before = isPlainFile(edit.after) ? undefined : bits.get(BITS + edit.path);
    return before ? [edit, { path: BITS + edit.path, before, after: null }] : edit;
  });
}

async function finished(
  store: Store,
  checkpoints: Checkpoint[],
  wanted: FileEdit[],
  found: Omit<UndoPlan, 'tree' | 'files'>,
): Promise<UndoPlan> {
  const now = checkpoints.at(-1)?.tree ?? '';
  const edits = await withBitsOfRemoved(store, now, wanted);
  const tree = await store.amend(now, edits);
  const made = await store.editsBetween(now, tree);
  // A file that comes back displaces a folder of its name, and the other way round.
  const planned = new Set(edits.map(({ path }) => path));
  const displaced = made.flatMap(({ path }) => (planned.has(path) ? [] : pathOf(path)));
  const placed = new Set(edits.flatMap(({ path, after }) => (after ? `${path}/` : [])));
  for (const { path, after } of edits) if (after && liesIn(placed, path)) displaced.push(path);
  const named = (paths: string[]): string[] =>
    [...new Set(paths)].map((path) => fromFolder(store.info.prefix, path));
  return {
    tree,
    files: filesOf(store, made),
    edited: named(found.edited),
    conflicts: named([...found.conflicts, ...displaced]),
    kept: named([...found.kept, ...strandedBy(store, made)]),
  };
}

type Story = { edit: FileEdit; step: number; byOthers: boolean }[];

function storiesIn(steps: Step[]): Map<string, Story> {
  const stories = new Map<string, Story>();
  for (const [index, step] of steps.entries())
    for (const edit of step.edits) {
      const part = { edit, step: index, byOthers: isByOthers(step) };
      if (!stories.get(edit.path)?.push(part)) stories.set(edit.path, [part]);
    }
  return stories;
}

/** An edit that the person has since taken back does not count. */
function isEditedIn(story: Story): boolean {
  let first: FileEdit | undefined;
  for (const [index, { edit, byOthers }] of story.entries()) {
    first = byOthers ? (first ?? edit) : undefined;
    if (first && !story[index + 1]?.byOthers && !isSame(first.before, edit.after)) return true;
  }
  return false;
}

/** An output is a file that a check made, or one that checks had written by the time of `best`. */
export async function differsOnlyInOutput(
  store: Store,
  checkpoints: Checkpoint[],
  best: string,
): Promise<boolean> {
  const at = checkpoints.findLastIndex(({ tree }) => tree === best);
  const steps = await stepsOf(store, 'disk', checkpoints);
  const outputs = new Set(
    steps.flatMap(({ by, edits }, index) =>
      by === 'check' ? edits.flatMap(({ path, before }) => (index < at || !before ? path : [])) : [],
    ),
  );
  return (await store.editsBetween(best, checkpoints.at(-1)?.tree ?? best)).every(({ path }) =>
    outputs.has(path),
  );
}
