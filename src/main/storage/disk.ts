import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { writeWhole } from '../system/write-whole';

/** All calls are synchronous, so that nothing can come between a revision check and its write. */
export interface Disk {
  /** Null where there is no such file. */
  read(path: string): Uint8Array | null;
  write(path: string, text: string): void;
  /** Writes a `.json` file through electron-store, or through conf where there is no Electron. Returns the text that it should now hold. */
  writeStore(path: string, value: Record<string, unknown>): string;
  append(path: string, text: string): void;
  /** False where there was nothing to move. */
  move(from: string, to: string): boolean;
  remove(path: string): void;
  list(folder: string): string[];
}

export type OpenStore = (options: {
  cwd: string;
  name: string;
  configFileMode: number;
  accessPropertiesByDotNotation: false;
  serialize: () => string;
}) => { store: Record<string, unknown> };

const PRIVATE_FILE = 0o600;

function unlessMissing<T>(action: () => T, otherwise: T): T {
  try {
    return action();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return otherwise;
    throw error;
  }
}

function inFolder(path: string): string {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return path;
}

export function createDisk(openStore: OpenStore): Disk {
  return {
    read: (path) => unlessMissing(() => readFileSync(path), null),
    write: writeWhole,
    writeStore(path, value) {
      const cwd = dirname(inFolder(path));
      const name = basename(path, '.json');
      const text = JSON.stringify(value, null, '\t');
      const options = { configFileMode: PRIVATE_FILE, accessPropertiesByDotNotation: false } as const;
      openStore({ cwd, name, ...options, serialize: () => text }).store = value;
      return text;
    },
    append: (path, text) => appendFileSync(inFolder(path), text, { mode: PRIVATE_FILE }),
    move: (from, to) =>
      unlessMissing(() => {
        renameSync(from, to);
        return true;
      }, false),
    remove: (path) => rmSync(path, { recursive: true, force: true }),
    list: (folder) => unlessMissing(() => readdirSync(folder), []),
  };
}

export function readText(disk: Disk, path: string): string | null {
  const bytes = disk.read(path);
  return bytes && new TextDecoder().decode(bytes);
}
