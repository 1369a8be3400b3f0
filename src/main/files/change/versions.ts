import type { FileVersions } from '../../../shared/checkpoint';
import { readBlobs, sizesOf } from '../../git/blobs';
import { redactLines } from '../../system/redact';
import type { Store } from '../checkpoints/store';
import { fromFolder, isWithheld, type GoalChange } from './change';

const MAX_BYTES = 5_000_000;

/** A changed file, whole, for the lines around its diff. */
export async function versionsOf(
  store: Store,
  { listed }: GoalChange,
  asked: string,
): Promise<FileVersions | null> {
  const change = listed.find(({ path }) => fromFolder(store.info.prefix, path) === asked);
  if (!change || change.isLarge || isWithheld(store, change)) return null;
  const ids = [change.before, change.after];
  const sizes = await sizesOf(store.git, ids);
  if (ids.some((id) => (sizes.get(id) ?? Infinity) > MAX_BYTES)) return null;
  const [before = null, after = null] = (await readBlobs(store.git, ids)).map((bytes) =>
    bytes && !bytes.includes(0) ? redactLines(bytes.toString(), store.redact) : null,
  );
  return before === null || after === null ? null : { before, after };
}
