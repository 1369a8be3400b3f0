import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { messageOf } from '../../../shared/errors';
import {
  FileFailure,
  kindOf,
  type FileSystem,
  type Pair,
  type Stat,
  type Survey,
  type WalkOptions,
} from './api';
import { decodeNames, encodeNames } from './names';

/** Calls that block are ten times as quick as those that do not, so they run in short bursts. */
const BURST = 500;
const OWN_USER = process.getuid?.();

const native = (path: string): string | Buffer => (path.isWellFormed() ? path : encodeNames(path));
const slashed = (path: string): string => (process.platform === 'win32' ? path.replaceAll('\\', '/') : path);
const makeParent = (path: string): unknown => fs.mkdirSync(native(dirname(path)), { recursive: true });

async function each<Item, Result>(items: Item[], action: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  try {
    for (const item of items) if (results.push(action(item)) % BURST === 0) await breathe();
  } catch (error) {
    throw new FileFailure(messageOf(error));
  }
  return results;
}

function orNull<Result>(action: () => Result): Result | null {
  try {
    return action();
  } catch {
    return null;
  }
}

function statOf(path: string, follow: boolean): Stat | null {
  const found = orNull(() => (follow ? fs.statSync : fs.lstatSync)(native(path), { throwIfNoEntry: false }));
  if (!found) return null;
  const isOwn = found.uid === OWN_USER && (found.mode & 0o400) !== 0;
  return {
    kind: kindOf(found.mode),
    bits: found.mode & 0o7777,
    size: found.size,
    isReadable: isOwn || orNull(() => fs.accessSync(native(path), fs.constants.R_OK)) !== null,
    modifiedAt: found.mtimeMs,
    changedAt: found.ctimeMs,
    bornAt: found.birthtimeMs || found.mtimeMs,
  };
}

const namesIn = (folder: string): string[] =>
  fs.readdirSync(native(folder), { encoding: 'buffer' }).map(decodeNames);

async function walk(paths: string[], { skip, links, most }: WalkOptions): Promise<string[]> {
  const found: string[] = [];
  // Each with the folders on the way to it, so that a link back to one of them ends the walk.
  let level = paths.map((path) => ({ path, above: [] as string[] }));
  while (level.length > 0 && found.length <= most) {
    const below = await each(level, ({ path, above }) => {
      const kind = statOf(path, links === 'follow')?.kind;
      if (kind !== 'folder') {
        if (links === 'only' ? kind === 'link' : kind) found.push(path);
        return [];
      }
      const real = links === 'follow' ? fs.realpathSync(native(path)) : path;
      const names = above.includes(real) ? [] : (orNull(() => namesIn(path)) ?? []);
      return names
        .filter((name) => !skip.includes(name))
        .map((name) => ({ path: `${path}/${name}`, above: [...above, real] }));
    });
    level = below.flat();
  }
  return found;
}

async function survey(top: string, skip: string[]): Promise<Survey> {
  const hash = createHash('sha256');
  const found: Omit<Survey, 'signature'> = { bytes: 0, links: [] };
  for (let level = [top]; level.length > 0;) {
    const below = await each(level, (path) => {
      const stat = fs.lstatSync(native(path), { throwIfNoEntry: false });
      if (stat?.isDirectory())
        return namesIn(path).flatMap((name) => (skip.includes(name) ? [] : `${path}/${name}`));
      if (stat?.isSymbolicLink())
        found.links.push({ path, target: slashed(decodeNames(fs.readlinkSync(native(path), 'buffer'))) });
      found.bytes += stat?.size ?? 0;
      hash.update(`${path}\0${stat?.size} ${stat?.ctimeMs}\0`);
      return [];
    });
    level = below.flat();
  }
  return { ...found, signature: hash.digest('hex') };
}

/** `fs.cp` takes no name that is not UTF-8, and is several times slower. */
async function copyTree(pairs: Pair[], copyFile: (pair: Pair, stat: fs.Stats) => void): Promise<void> {
  await each(pairs, ({ to }) => makeParent(to));
  for (let level = pairs; level.length > 0;) {
    const below = await each(level, ({ from, to }) => {
      const stat = fs.lstatSync(native(from), { throwIfNoEntry: false });
      if (stat?.isFile()) copyFile({ from, to }, stat);
      if (stat?.isSymbolicLink()) {
        fs.rmSync(native(to), { force: true });
        fs.symlinkSync(fs.readlinkSync(native(from), 'buffer'), native(to));
      }
      if (!stat?.isDirectory()) return [];
      fs.mkdirSync(native(to), { recursive: true, mode: stat.mode | 0o700 });
      return namesIn(from).map((name) => ({ from: `${from}/${name}`, to: `${to}/${name}` }));
    });
    level = below.flat();
  }
}

export const localFileSystem: FileSystem = {
  now: async () => Date.now(),
  home: async () => slashed(homedir()),
  stat: (paths, options) => each(paths, (path) => statOf(path, options?.follow ?? false)),
  realPaths: (paths) =>
    each(paths, (path) => orNull(() => slashed(decodeNames(fs.realpathSync.native(native(path), 'buffer'))))),
  async read(path, maxBytes) {
    if (statOf(path, true)?.kind !== 'file') return null;
    const chunks = fs.createReadStream(native(path), { end: maxBytes - 1 }).toArray();
    return chunks.then(
      (read: Buffer[]) => Buffer.concat(read),
      () => null,
    );
  },
  walk,
  names: async (folder) => orNull(() => namesIn(folder)) ?? [],
  async survey(paths, skip) {
    const surveys: Survey[] = [];
    for (const path of paths) surveys.push(await survey(path, skip));
    return surveys;
  },
  async link(links) {
    await each(links, ({ path, target }) => {
      makeParent(path);
      fs.rmSync(native(path), { force: true });
      fs.symlinkSync(native(target), native(path));
    });
  },
  async write(path, bytes) {
    await each([path], () => (makeParent(path), fs.writeFileSync(native(path), bytes)));
  },
  async makePrivateFolder(path) {
    await each(
      [path],
      () => (makeParent(path), fs.mkdirSync(native(path), { recursive: true, mode: 0o700 })),
    );
  },
  copy: (pairs) =>
    copyTree(pairs, ({ from, to }, { atimeMs, mtimeMs }) => {
      // Otherwise even a new file is truncated first, and ext4 then writes it out at once.
      const asNew = fs.existsSync(native(to)) ? 0 : fs.constants.COPYFILE_EXCL;
      fs.copyFileSync(native(from), native(to), fs.constants.COPYFILE_FICLONE | asNew);
      fs.utimesSync(native(to), atimeMs / 1000, mtimeMs / 1000);
    }),
  linkFolder: (pair) =>
    copyTree([pair], ({ from, to }) => fs.linkSync(native(from), native(to))).then(
      () => true,
      () => false,
    ),
  async move(pairs) {
    const made = new Set<string>();
    await each(pairs, ({ from, to, bits }) => {
      if (bits !== null) fs.chmodSync(native(from), bits);
      if (!made.has(dirname(to))) makeParent(to);
      made.add(dirname(to));
      if (from !== to) fs.renameSync(native(from), native(to));
    });
  },
  async remove(paths) {
    const folders = await each(paths, (path) => {
      try {
        fs.unlinkSync(native(path));
        return [];
      } catch (error) {
        const kind = statOf(path, false)?.kind;
        if (kind && kind !== 'folder') throw error;
        return kind ? [path] : [];
      }
    });
    for (const folder of folders.flat())
      await fs.promises.rm(native(folder), { recursive: true, force: true }).catch((error: unknown) => {
        throw new FileFailure(messageOf(error));
      });
  },
  async removeEmptyFolders(paths) {
    await each(paths, (path) => orNull(() => fs.rmdirSync(native(path))));
  },
};
