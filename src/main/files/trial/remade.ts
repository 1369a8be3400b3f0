import { hashFiles } from '../../git/blobs';
import { isAmong } from '../checkpoints/ignored-files';
import type { Store } from '../checkpoints/store';
import { trialHomeOf, trialRootIn } from './folder';
import { wantedFrom } from './wanted';

/**
 * Those of these ignored files that the last trial made by itself, byte for byte. So a build makes them again,
 * whoever wrote them in the goal's folder.
 */
export async function remadeByTrial(store: Store, goalId: string, paths: string[]): Promise<Set<string>> {
  const inTrial = (path: string): string => `${trialRootIn(trialHomeOf(store), goalId)}/${path}`;
  const [here, there] = await Promise.all([
    store.files.stat(paths.map(store.full)),
    store.files.stat(paths.map(inTrial)),
  ]);
  const inBoth = paths.filter((_, at) =>
    [here[at], there[at]].every((stat) => stat?.kind === 'file' && stat.isReadable),
  );
  if (inBoth.length === 0) return new Set();
  const { dependencies, others } = await wantedFrom(store, store.inRepository, new Set());
  const copied = [...dependencies, ...others];
  const made = inBoth.filter((path) => !isAmong(copied, path));
  const ids = await hashFiles(store.onDisk, [...made, ...made.map(inTrial)], ['--no-filters']);
  return new Set(made.filter((_, at) => ids[at] === ids[made.length + at]));
}
