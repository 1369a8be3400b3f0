import { z } from 'zod';
import { hashFiles } from '../../git/blobs';
import { isAmong } from '../checkpoints/ignored-files';
import type { Store } from '../checkpoints/store';
import { passMarkIn, trialHomeOf, trialRootIn } from './folder';

/** What a landing's trial shows of the files that a build makes again. Any other trial may hold stale copies. */

const MAX_MARK_BYTES = 10_000_000;

/** `given` is what was copied into the trial. The mark lasts until the next one opens. */
export const markPassed = (store: Store, given: string[]): Promise<void> =>
  store.files.write(passMarkIn(trialHomeOf(store)), Buffer.from(JSON.stringify(given)));

async function givenToPassedTrial(store: Store): Promise<string[] | null> {
  const mark = await store.files.read(passMarkIn(trialHomeOf(store)), MAX_MARK_BYTES);
  try {
    return mark && z.array(z.string()).parse(JSON.parse(mark.toString()));
  } catch {
    // A kill cut it short.
    return null;
  }
}

const inTrial = (store: Store, goalId: string, path: string): string =>
  `${trialRootIn(trialHomeOf(store), goalId)}/${path}`;

/** Of files that the landed commit lacks, those that the trial's checks or set-up wrote. */
export async function madeByTrial(store: Store, goalId: string, paths: string[]): Promise<string[]> {
  const given = paths.length > 0 && (await givenToPassedTrial(store));
  if (!given) return [];
  const stats = await store.files.stat(paths.map((path) => inTrial(store, goalId, path)));
  return paths.filter(
    (path, at) => stats[at]?.kind === 'file' && stats[at].isReadable && !isAmong(given, path),
  );
}

/** Those of them that have the same bytes in the goal's folder, whoever wrote them there. */
export async function remadeByTrial(store: Store, goalId: string, paths: string[]): Promise<string[]> {
  const made = await madeByTrial(store, goalId, paths);
  const stats = await store.files.stat(made.map(store.full));
  const files = made.filter((_, at) => stats[at]?.kind === 'file' && stats[at].isReadable);
  const twins = files.map((path) => inTrial(store, goalId, path));
  const ids = await hashFiles(store.onDisk, [...files, ...twins], ['--no-filters']);
  return files.filter((_, at) => ids[at] === ids[files.length + at]);
}
