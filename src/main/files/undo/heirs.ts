import { HAS_WORDS, linesOf } from '../../git/hunks';
import { isPlainFile } from '../../git/trees';
import { EXTRAS, type FileEdit } from '../checkpoints/entries';
import { laterNames, type Step } from '../checkpoints/steps';
import type { Store } from '../checkpoints/store';
import { isByOthers, type Reversal } from './reversals';

/**
 * Others' edits to a file that was there only for a while may have gone along to another, by a rename or as a copy.
 * These are the files from which `edits` would take them.
 */
export async function heirsOf(
  store: Store,
  steps: Step[],
  passing: Pick<Reversal, 'path' | 'from'>[],
  edits: FileEdit[],
): Promise<string[]> {
  if (passing.length === 0) return [];
  const rewritten = new Set(edits.map(({ path }) => path));
  const heirs: string[] = [];
  for (const { path, from } of passing) {
    const since = steps.slice(from);
    const name = (await laterNames(store, since, [path])).get(path);
    heirs.push(...(name && rewritten.has(name) ? [name] : await copiesOf(store, since, path, edits)));
  }
  return heirs;
}

/** The files from which `edits` would take all the lines that one of others' steps wrote at `path`. */
async function copiesOf(store: Store, steps: Step[], path: string, edits: FileEdit[]): Promise<string[]> {
  const copies: string[] = [];
  for (const [at, step] of steps.entries()) {
    const edit = isByOthers(step) && step.edits.find((one) => one.path === path);
    const written = edit ? await linesAddedBy(store, edit) : [];
    if (written.length === 0) continue;
    const later = changedBeforeGivenUp(steps.slice(at + 1), path);
    for (const undone of edits.filter((one) => later.has(one.path))) {
      const lost = new Set(
        await linesAddedBy(store, { ...undone, before: undone.after, after: undone.before }),
      );
      if (written.every((line) => lost.has(line))) copies.push(undone.path);
    }
  }
  return copies;
}

/** The files that the steps change until others delete the one at `path`. Nothing is copied from it after that. */
function changedBeforeGivenUp(steps: Step[], path: string): Set<string> {
  const end = steps.findIndex(
    (step) => isByOthers(step) && step.edits.some((edit) => edit.path === path && !edit.after),
  );
  return new Set(
    steps.slice(0, end < 0 ? undefined : end).flatMap(({ edits }) => edits.map((edit) => edit.path)),
  );
}

async function linesAddedBy({ git }: Store, { path, before, after }: FileEdit): Promise<string[]> {
  if (path.startsWith(EXTRAS) || !isPlainFile(after)) return [];
  const versions = await linesOf(git, isPlainFile(before) ? [after.id, before.id] : [after.id]);
  const [now = [], then] = versions.map((lines) => new Set(lines.map((line) => line.trim())));
  return [...now].filter((line) => HAS_WORDS.test(line) && !then?.has(line));
}
