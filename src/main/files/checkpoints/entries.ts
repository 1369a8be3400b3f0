import { createHash, hash } from 'node:crypto';
import { SUBMODULE_MODE, type Edit, type Entry, type Placed } from '../../git/trees';

/** A folder in a checkpoint's tree for what git's entries cannot hold. */
export const EXTRAS = '.goalkeeper-extras/';
/** Holds a fingerprint in place of each file that is too large to store, or cannot be read. */
export const LARGE = `${EXTRAS}large/`;
/** Holds the guarded files that lie behind links. */
export const LINKED = `${EXTRAS}linked/`;
/** Holds the permission bits of each file whose bits are not the usual ones. */
export const BITS = `${EXTRAS}bits/`;

const TEXTS_AT_ONCE = 500;

export interface Version extends Entry {
  /** `id` is a fingerprint, not the content. */
  large?: true;
}

export interface FileEdit extends Edit {
  before: Version | null;
  after: Version | null;
}

export const digest = (...parts: string[]): string => hash('sha256', parts.join('\0')).slice(0, 16);

/** The `digest` of each item's text. Those of a large change are never in memory together. */
export function digestOf<Item>(items: Item[], textOf: (item: Item) => string): string {
  const sum = createHash('sha256');
  for (let at = 0; at < items.length; at += TEXTS_AT_ONCE)
    sum.update(
      (at > 0 ? '\0' : '') +
        items
          .slice(at, at + TEXTS_AT_ONCE)
          .map(textOf)
          .join('\0'),
    );
  return sum.digest('hex').slice(0, 16);
}

/** A submodule's entry is the one kind whose id names no object, so it can carry any number. */
const carrying = (hex: string, like: string): Entry => ({
  mode: SUBMODULE_MODE,
  id: hex.padStart(like.length, '0'),
});

export const fingerprintEntry = (signature: string, like: string): Entry => carrying(digest(signature), like);
export const bitsEntry = (bits: number, like: string): Entry => carrying(`f${bits.toString(8)}`, like);
export const bitsIn = ({ id }: Entry): number => parseInt(id.slice(id.indexOf('f') + 1), 8);

export const usualBitsFor = (usual: number, isExecutable: boolean): number =>
  isExecutable ? usual | ((usual & 0o444) >> 2) : usual;

/** The path by which the person knows a file, from the root of the checkout. */
export function pathOf(key: string): string {
  return key.startsWith(EXTRAS) ? pathOf(key.slice(key.indexOf('/', EXTRAS.length) + 1)) : key;
}

/** A file that grew too large is one edit, although it moved within the tree. */
export function withLargeInPlace(edits: Edit[]): FileEdit[] {
  if (!edits.some(({ path }) => path.startsWith(LARGE))) return edits;
  const byPath = new Map<string, FileEdit>();
  for (const edit of edits) {
    const isLarge = edit.path.startsWith(LARGE);
    const path = isLarge ? edit.path.slice(LARGE.length) : edit.path;
    const marked = (entry: Entry | null): Version | null =>
      entry && isLarge ? { ...entry, large: true } : entry;
    const other = byPath.get(path);
    byPath.set(path, {
      path,
      before: other?.before ?? marked(edit.before),
      after: other?.after ?? marked(edit.after),
    });
  }
  return [...byPath.values()];
}

/** The way back: where in a tree each edit goes. */
export function placementsOf(edits: FileEdit[]): Placed[] {
  const placements: Placed[] = [];
  for (const edit of edits) {
    const { path, before, after } = edit;
    if (!before?.large && !after?.large) placements.push(edit);
    else
      placements.push(
        { path, after: after?.large ? null : after },
        { path: LARGE + path, after: after?.large ? after : null },
      );
  }
  return placements;
}
