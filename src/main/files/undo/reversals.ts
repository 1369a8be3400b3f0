import type { Checkpoint, Undo } from '../../../shared/checkpoint';
import { Refusal } from '../../../shared/errors';
import { isSame } from '../../git/trees';
import { endOf, spanOf } from '../change/rounds';
import { pathOf, type FileEdit } from '../checkpoints/entries';
import { laterNames, type Merged, type Step } from '../checkpoints/steps';
import type { Store } from '../checkpoints/store';

/** Which changes an undo takes back. */

/** A change to take back. `from` is the index of the first step that came after it. */
export interface Reversal extends FileEdit {
  from: number;
  /** Only checks wrote it. They do so on every run, so it is never a conflict. */
  isOutput: boolean;
  /** Work from elsewhere has since changed the same lines as `before` did, so the file cannot have both. */
  isDisputed?: boolean;
}

export const isByOthers = ({ by, isUndo }: Step): boolean =>
  (by === 'person' && !isUndo) || by === 'unsure' || by === 'elsewhere';

export async function reversalsOf(
  store: Store,
  checkpoints: Checkpoint[],
  steps: Step[],
  undo: Undo,
): Promise<{ reversals: Reversal[]; unsure: string[] }> {
  if (undo.kind === 'undo') {
    const index = steps.findLastIndex(({ isUndo }) => isUndo);
    const step = steps[index];
    if (!step) throw new Refusal('not-found', 'The goal has no revert or restore to undo.');
    return {
      reversals: step.edits.map((edit) => ({ ...edit, from: index + 1, isOutput: false })),
      unsure: [],
    };
  }
  const span =
    undo.kind === 'revert'
      ? spanOf(undo.round, checkpoints)
      : checkpoints.slice(endOf(undo.round, checkpoints));
  const first = checkpoints.findIndex((one) => one === span[0]);
  const end = first + span.length - 1;
  // A metric goal has taken a discarded try out already.
  if (
    first < 0 ||
    (undo.kind === 'revert' && checkpoints.some((one) => one.round === undo.round && one.by === 'discard'))
  )
    return { reversals: [], unsure: [] };
  const unsure = steps
    .slice(first, end)
    .flatMap(({ by, edits }) => (by === 'unsure' ? edits.map(({ path }) => pathOf(path)) : []));
  return { reversals: await goalsPart(store, steps.slice(0, end), first), unsure };
}

/** By file, the merges that have come to it, each with the reversal that it found. */
type Arrivals = Map<string, { edit: Merged; found?: Reversal }[]>;

/** What an undo would bring back, once that has the work from elsewhere too. `isKept`: the file outlives its deletion there. */
async function afterMerge(
  store: Store,
  arrivals: Arrivals,
  edit: Merged,
  found: Reversal,
  isKept: boolean,
): Promise<Pick<Reversal, 'before' | 'isDisputed'>> {
  const { path, after: theirs, source = edit } = edit;
  const merged = await store.merge({ base: source.before, ours: found.before, theirs });
  const earlier = arrivals.get(path) ?? [];
  const last = earlier.at(-1);
  // A merge that is given up leaves the file as if it had never come.
  if (last && isSame(last.edit.before, theirs) && isSame(last.edit.after, edit.before)) {
    earlier.pop();
    const { before = merged === undefined ? last.edit.had : merged, isDisputed } = last.found ?? {};
    return { before, isDisputed };
  }
  arrivals.set(path, [...earlier, { edit, found: edit.source ? undefined : found }]);
  if (merged !== undefined) return { before: merged, isDisputed: found.isDisputed };
  const isDisputed = found.before !== null && theirs !== null;
  return { before: isKept || isDisputed ? found.before : theirs, isDisputed };
}

/** All that the goal did from a step on. What others did to a file before the goal touched it stays. */
async function goalsPart(store: Store, steps: Step[], first: number): Promise<Reversal[]> {
  const reversals = new Map<string, Reversal>();
  const stepsBefore = steps.slice(0, first);
  const arrivals: Arrivals = new Map();
  for (const edit of stepsBefore.flatMap(({ merged }) => merged))
    arrivals.set(edit.path, [...(arrivals.get(edit.path) ?? []), { edit }]);
  for (const [offset, step] of steps.slice(first).entries()) {
    const from = first + offset;
    const merged = await underNewNames(store, stepsBefore, step);
    const knownOf = ({ path, had }: Merged): Reversal =>
      reversals.get(path) ?? { path, before: had, after: had, from, isOutput: false };
    const deleted = merged.flatMap(({ path, after }) => (after ? [] : path));
    const surviving = await store.list(steps.at(-1)?.trees[1] ?? step.trees[1], deleted);
    for (const edit of merged) {
      const found = knownOf(edit.source ?? edit);
      const moved = await afterMerge(store, arrivals, edit, found, surviving.has(edit.path));
      reversals.set(edit.path, { ...knownOf(edit), ...moved });
    }
    for (const edit of isByOthers(step) ? [] : step.edits) {
      const known = reversals.get(edit.path);
      const isOutput = step.by === 'check' && (known?.isOutput ?? true);
      // What came while a check ran, before the agent touched the file, may be the person's.
      const earlier = known?.isOutput && !isOutput ? undefined : known;
      const { path, before } = earlier ?? edit;
      reversals.set(path, {
        path,
        before,
        after: edit.after,
        from: earlier?.from ?? from,
        isOutput,
        isDisputed: earlier?.isDisputed,
      });
    }
  }
  return [...reversals.values()];
}

/** Git follows a rename, so an edit from elsewhere belongs to the name that the `earlier` steps gave the file. */
async function underNewNames(store: Store, earlier: Step[], { merged, trees }: Step): Promise<Merged[]> {
  const gone = merged.flatMap(({ path, had, after }) => (!had && after ? path : []));
  const names = await laterNames(store, earlier, gone);
  if (names.size === 0) return merged;
  const there = await store.list(earlier.at(-1)?.trees[1] ?? trees[0], [...names.values()]);
  const now = await store.list(trees[1], [...there.keys()]);
  return merged.map((edit) => {
    const path = names.get(edit.path);
    return path && there.has(path) ? { ...edit, path, had: now.get(path) ?? null } : edit;
  });
}
