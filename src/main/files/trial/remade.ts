import { hashFiles } from '../../git/blobs';
import { isAmong } from '../checkpoints/ignored-files';
import type { Store } from '../checkpoints/store';
import { trialHomeOf, trialRootIn } from './folder';
import { wantedFrom } from './wanted';

/** What the goal's last trial shows of the files that a build makes again. */

const inTrial = (store: Store, goalId: string, path: string): string =>
  `${trialRootIn(trialHomeOf(store), goalId)}/${path}`;

/** For files of the goal's that did not land, and so were not given to the trial: those that it has all the same. */
export async function alsoInTrial(store: Store, goalId: string, paths: string[]): Promise<Set<string>> {
  const stats = await store.files.stat(paths.map((path) => inTrial(store, goalId, path)));
  return new Set(paths.filter((_, at) => stats[at]));
}

/** For ignored files, whoever wrote them: those that the trial made by itself, byte for byte. */
export async function remadeByTrial(store: Store, goalId: string, paths: string[]): Promise<Set<string>> {
  const twinOf = (path: string): string => inTrial(store, goalId, path);
  const [here, there] = await Promise.all([
    store.files.stat(paths.map(store.full)),
    store.files.stat(paths.map(twinOf)),
  ]);
  const inBoth = paths.filter((_, at) =>
    [here[at], there[at]].every((stat) => stat?.kind === 'file' && stat.isReadable),
  );
  if (inBoth.length === 0) return new Set();
  const { dependencies, others } = await wantedFrom(store, store.inRepository, new Set());
  const copied = [...dependencies, ...others];
  const made = inBoth.filter((path) => !isAmong(copied, path));
  const ids = await hashFiles(store.onDisk, [...made, ...made.map(twinOf)], ['--no-filters']);
  return new Set(made.filter((_, at) => ids[at] === ids[made.length + at]));
}
