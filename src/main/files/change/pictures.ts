import type { Pictures } from '../../../shared/checkpoint';
import { readBlobs, sizesOf } from '../../git/blobs';
import type { Store } from '../checkpoints/store';
import { fromFolder, isWithheld, type GoalChange } from './change';

const MAX_BYTES = 5_000_000;

/** By their first bytes, in hexadecimal. SVG is left to the diff: it is text, which may need masking. */
const FORMATS = {
  png: /^89504e470d0a1a0a/,
  jpeg: /^ffd8ff/,
  gif: /^474946383[79]61/,
  webp: /^52494646.{8}57454250/,
  avif: /^.{8}6674797061766966/,
  'x-icon': /^00000100/,
};

function asDataUrl(bytes: Buffer | null | undefined): string | null {
  const head = bytes?.toString('hex', 0, 12) ?? '';
  const [format] = Object.entries(FORMATS).find(([, start]) => start.test(head)) ?? [];
  return bytes && format ? `data:image/${format};base64,${bytes.toString('base64')}` : null;
}

/** The bytes of any other kind of file never leave the store, whatever its name says. */
export async function picturesOf(store: Store, { listed }: GoalChange, asked: string): Promise<Pictures> {
  const change = listed.find(({ path }) => fromFolder(store.info.prefix, path) === asked);
  if (!change || change.isLarge || isWithheld(store, change)) return { before: null, after: null };
  const sizes = await sizesOf(store.git, [change.before, change.after]);
  const read = async (id: string): Promise<string | null> =>
    (sizes.get(id) ?? Infinity) > MAX_BYTES ? null : asDataUrl((await readBlobs(store.git, [id]))[0]);
  return { before: await read(change.before), after: await read(change.after) };
}
