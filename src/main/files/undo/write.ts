import type { ChangedFile } from '../../../shared/proof';
import { isSame, LINK_MODE, setEntries, withOwnIndex, type Entry } from '../../git/trees';
import { FileFailure, signatureOf, type Stat } from '../../system/file-system/api';
import { folderOf, foldersAbove, foldersHolding, liesIn } from '../../system/file-system/names';
import { stagingOf } from '../checkpoints/create';
import { BITS, bitsIn, pathOf, usualBitsFor, type FileEdit } from '../checkpoints/entries';
import { statsOf, type Snapshot } from '../checkpoints/snapshot';
import type { Store } from '../checkpoints/store';
import type { Lease } from '../lease';
import { filesOf } from './plan';

/**
 * Writes the files that differ between two trees, and no others. A file is replaced only while it is as the first
 * tree has it, so the store holds what goes. Each new one is whole before it takes the old one's name.
 * After a kill it can run again: what is written already, or has been changed since, stays as it is.
 */

/** So that little time passes between the last check of a file and its replacement. */
const FILES_AT_ONCE = 1000;

export interface Written {
  /** The edits that are now on the disk. */
  done: FileEdit[];
  files: ChangedFile[];
  /** Files that were to change and did not. */
  kept: string[];
  /** Why it stopped short, as in a folder that cannot be written. */
  failure: FileFailure | null;
  snapshot: Snapshot;
}

export interface WriteRequest {
  before: string;
  target: string;
  goalId: string;
  /** When the goal began, by the clock of the files. An older folder stays where it ends up empty, unless it was moved there. */
  startedAt: number;
  /** `also` are files to read even where git ignores them. */
  takeSnapshot(also: string[]): Promise<Snapshot>;
}

export async function writeFiles(lease: Lease, store: Store, request: WriteRequest): Promise<Written> {
  const { before, target } = request;
  lease.require(store.full(store.info.scope));
  const planned = await store.editsBetween(before, target);
  const paths = [...new Set(planned.map(({ path }) => pathOf(path)))];
  const changesUpTo = async ({ tree }: Snapshot): Promise<Map<string, FileEdit>> => {
    const byPath = new Map<string, FileEdit>();
    for (const edit of await store.editsBetween(before, tree)) byPath.set(edit.path, edit);
    return byPath;
  };

  const stats = await statsOf(store, paths);
  const changed = await changesUpTo(await request.takeSnapshot([]));
  const isFree = (path: string): boolean => !changed.has(path) && !changed.has(BITS + path);
  const owed = planned.filter(({ path }) => isFree(pathOf(path)));
  const staging = store.full(stagingOf(store.info.prefix, request.goalId));
  // A file that comes back may be one that git ignores. One that was in its way is none of the goal's.
  const returned: string[] = [];
  let failure: FileFailure | null = null;
  try {
    await store.files.remove([staging]);
    await replace(store, owed, { ...request, staging, stats, returned });
  } catch (error) {
    if (!(error instanceof FileFailure)) throw error;
    failure = error;
  }
  await store.files.remove([staging]);

  stats.clear();
  const snapshot = await request.takeSnapshot(returned);
  const found = await changesUpTo(snapshot);
  const isDone = ({ path, after }: FileEdit): boolean =>
    found.has(path) && isSame(found.get(path)?.after, after);
  const done = planned.filter(isDone);
  const missed = planned.filter((edit) => !isDone(edit) && !edit.path.startsWith(BITS));
  return {
    done,
    files: filesOf(store, done),
    kept: filesOf(store, missed).map(({ path }) => path),
    failure,
    snapshot,
  };
}

interface Ground extends Pick<WriteRequest, 'target' | 'startedAt'> {
  staging: string;
  /** From before the checkpoint that vouches for the files. */
  stats: Map<string, Stat | null>;
  /** Gains each path where a file is put and there was none. */
  returned: string[];
}

async function replace(
  store: Store,
  owed: FileEdit[],
  { target, startedAt, staging, stats, returned }: Ground,
): Promise<void> {
  const { files, info } = store;
  const contents = owed.filter(({ path }) => !path.startsWith(BITS));
  const [written, deleted] = [contents.filter(({ after }) => after), contents.filter(({ after }) => !after)];
  const bits = await store.list(target, [BITS]);
  const bitsOf = (path: string, isExecutable: boolean): number => {
    const noted = bits.get(BITS + path);
    return noted ? bitsIn(noted) : usualBitsFor(info.usualBits, isExecutable);
  };
  await stage(store, written, staging);

  const isAsItWas = (path: string, stat: Stat | null | undefined): boolean =>
    signatureOf(stat) === signatureOf(stats.get(path));
  await inTurns(store, deleted, async (group, now) => {
    await files.remove(group.flatMap(({ path }) => (isAsItWas(path, now.get(path)) ? store.full(path) : [])));
  });
  const emptied = foldersHolding(deleted.map(({ path }) => path))
    .filter(
      (folder) =>
        !info.prefix.startsWith(folder) && !info.emptyFolders.some((empty) => empty.startsWith(folder)),
    )
    .sort((a, b) => b.length - a.length);
  const folders = await files.stat(emptied.map(store.full));
  const places = new Set(
    written.flatMap(({ path }) => (stats.get(path)?.kind === 'folder' ? `${path}/` : [])),
  );
  const unwanted = new Set([...places, ...(await movedFolders(store, deleted, written))]);
  const isUnwanted = (folder: string): boolean => liesIn(unwanted, `${folder}x`);
  const spare = emptied.filter((folder, at) => (folders[at]?.bornAt ?? 0) > startedAt || isUnwanted(folder));
  await files.removeEmptyFolders([...spare, ...places].map(store.full));

  const numbers = new Map(written.map(({ path }, at) => [path, at]));
  await inTurns(store, written, async (group, now) => {
    const above = await statsOf(store, foldersHolding(group.map(({ path }) => path)));
    const hasRoom = ({ path, before }: FileEdit): boolean =>
      (before ? isAsItWas(path, now.get(path)) : !now.get(path)) &&
      foldersAbove(path).every((folder) => (above.get(folder)?.kind ?? 'folder') === 'folder');
    const modeOf = (path: string, { mode }: Entry): number | null =>
      mode === LINK_MODE ? null : bitsOf(path, mode === '100755');
    const free = group.filter(hasRoom);
    for (const { path, before } of free) if (!before) returned.push(path);
    await files.move(
      free.map(({ path, after }) => ({
        from: `${staging}/${numbers.get(path)}`,
        to: store.full(path),
        bits: after && modeOf(path, after),
      })),
    );
  });

  const isRewritten = new Set(contents.map(({ path }) => path));
  const chmods = owed
    .filter(({ path }) => path.startsWith(BITS))
    .map(({ path }) => pathOf(path))
    .filter((path) => !isRewritten.has(path) && stats.get(path)?.kind === 'file');
  await files.move(
    chmods.map((path) => ({
      from: store.full(path),
      to: store.full(path),
      bits: bitsOf(path, ((stats.get(path)?.bits ?? 0) & 0o100) !== 0),
    })),
  );
}

/** A folder keeps its age when it is moved. It shows by its files, which go back to a folder that is gone. */
async function movedFolders(store: Store, deleted: FileEdit[], written: FileEdit[]): Promise<string[]> {
  const nameOf = (path: string): string => path.slice(folderOf(path).length);
  const returning = written.flatMap(({ path, before }) => (before ? [] : path));
  const stats = await statsOf(store, foldersHolding(returning));
  const homes = new Map<string, string>();
  // Of files with one name, the outermost leads least far up.
  for (const path of returning)
    if (path.length < (homes.get(nameOf(path))?.length ?? Infinity)) homes.set(nameOf(path), path);
  const moved = new Set<string>();
  for (const { path } of deleted) {
    let [folder, home] = [folderOf(path), folderOf(homes.get(nameOf(path)) ?? '')];
    for (; home && !stats.get(home); [folder, home] = [folderOf(folder), folderOf(home)]) moved.add(folder);
  }
  // Of empty folders only the outermost is noted, so an old one inside may have been there all along.
  return [...moved].filter((folder) => !store.info.emptyFolders.some((empty) => folder.startsWith(empty)));
}

/** Writes each file's new version under its number, in a folder that git does not show. */
async function stage(store: Store, edits: FileEdit[], staging: string): Promise<void> {
  if (edits.length === 0) return;
  await store.files.makePrivateFolder(staging);
  await store.files.write(`${staging}/.gitignore`, Buffer.from('*\n'));
  await withOwnIndex(
    store.onDisk.with({ cwd: staging, env: { GIT_WORK_TREE: staging } }),
    store.info.path,
    async (git) => {
      await setEntries(
        git,
        edits.map(({ after }, at) => ({ path: String(at), after })),
        '',
      );
      await git.run(['checkout-index', '--all']);
    },
  );
}

async function inTurns(
  store: Store,
  edits: FileEdit[],
  action: (group: FileEdit[], now: Map<string, Stat | null>) => Promise<void>,
): Promise<void> {
  for (let at = 0; at < edits.length; at += FILES_AT_ONCE) {
    const group = edits.slice(at, at + FILES_AT_ONCE);
    await action(
      group,
      await statsOf(
        store,
        group.map(({ path }) => path),
      ),
    );
  }
}
