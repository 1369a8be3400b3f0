import type { Author, Checkpoint } from '../../../shared/checkpoint';
import { isSame, versionOf, type Entry } from '../../git/trees';
import { EXTRAS, type FileEdit } from './entries';
import { treeIn, type Form, type Store } from './store';

/** A change from elsewhere to a file that was changed here too. `had` is that file when it came. */
export interface Merged extends FileEdit {
  had: Entry | null;
  /** Where it renames a file, the change to the old name. Git takes along what that had here. */
  source?: Merged;
}

/** The change that led to a checkpoint. */
export interface Step {
  by: Author;
  isUndo: boolean;
  merged: Merged[];
  edits: FileEdit[];
  trees: [string, string];
}

/** One for each checkpoint but the first. */
export async function stepsOf(store: Store, form: Form, checkpoints: Checkpoint[]): Promise<Step[]> {
  const later = checkpoints.slice(1);
  const pairs = later.map((one, at): Step['trees'] => [
    treeIn(form, checkpoints[at] ?? one),
    treeIn(form, one),
  ]);
  const edits = await store.editsIn(pairs);
  const steps: Step[] = [];
  for (const [at, one] of later.entries())
    steps.push({
      by: one.by,
      isUndo: one.undo !== undefined,
      merged: await mergedIn(store, form, one),
      edits: edits[at] ?? [],
      trees: pairs[at] ?? ['', ''],
    });
  return steps;
}

/** The last name of each of these files that the steps renamed, whether or not it was deleted under that. */
export async function laterNames(store: Store, steps: Step[], paths: string[]): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  const followed = new Map(paths.flatMap((path) => (path.startsWith(EXTRAS) ? [] : [[path, [path]]])));
  for (const { edits, trees } of followed.size > 0 ? steps : []) {
    const gone = edits.filter(({ path, after }) => !after && followed.has(path));
    if (gone.length === 0) continue;
    const sources = edits.some(({ before }) => !before) ? await store.renames(trees) : [];
    for (const [to, from] of sources) {
      const firstNames = followed.get(from) ?? [];
      for (const first of firstNames) names.set(first, to);
      if (firstNames.length > 0) followed.set(to, [...firstNames, ...(followed.get(to) ?? [])]);
    }
    // Another file may take the name. Only one that has not moved yet can come back under it.
    for (const { path } of gone)
      followed.set(path, followed.get(path)?.filter((first) => first === path && !names.has(first)) ?? []);
  }
  return names;
}

/** For each of these files, the last step in which an undo, a discard or the person took it back. */
export function lastTakenBack(steps: Step[], paths: { has(path: string): boolean }): Map<string, number> {
  const last = new Map<string, number>();
  const earlier = new Set<string>();
  for (const [at, { by, isUndo, edits }] of steps.entries())
    for (const { path, before, after } of edits) {
      if (!paths.has(path)) continue;
      const isByHand = by === 'person' && earlier.has(`${versionOf(after)}\0${path}`);
      if (isUndo || by === 'discard' || isByHand) last.set(path, at);
      earlier.add(`${versionOf(before)}\0${path}`);
    }
  return last;
}

function mergedIn(store: Store, form: Form, checkpoint: Checkpoint): Promise<Merged[]> | Merged[] {
  const { merged, tree, gitTree = tree } = checkpoint;
  if (!merged) return [];
  return store.recall('small', ['merged', form, merged.from, merged.to, tree, gitTree].join(), async () => {
    const edits = await store.editsBetween(merged.from, merged.to);
    const paths = edits.map(({ path }) => path);
    const [inGit, here] = await Promise.all([
      store.list(gitTree, paths),
      store.list(treeIn(form, checkpoint), paths),
    ]);
    // Commits are in git's form, which says nothing of a file that a filter or its line ends set apart from that.
    const byPath = new Map<string, Merged>();
    for (const edit of edits)
      if (isSame(inGit.get(edit.path), here.get(edit.path)))
        byPath.set(edit.path, { ...edit, had: here.get(edit.path) ?? null });
    const mayRename = edits.some(({ before }) => !before) && edits.some(({ after }) => !after);
    for (const [to, from] of mayRename ? await store.renames([merged.from, merged.to]) : []) {
      const [edit, source] = [byPath.get(to), byPath.get(from)];
      if (edit && !edit.had && source?.had) edit.source = source;
    }
    // A new name comes first, while the old one still has its story.
    return [...byPath.values()].sort((a, b) => Number(!a.source) - Number(!b.source));
  });
}
