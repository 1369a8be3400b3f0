import { sep } from 'node:path';
import type { Disk } from '../../src/main/storage/disk';

/** `intercept` sees each change first. It can throw, or return less text than it was given. */
export function fakeDisk(
  files = new Map<string, string>(),
  intercept = (text: string, _path: string) => text,
): Disk {
  const below = (folder: string) => [...files.keys()].filter((path) => path.startsWith(folder + sep));
  return {
    read: (path) => (files.has(path) ? Buffer.from(files.get(path)!) : null),
    write: (path, text) => void files.set(path, intercept(text, path)),
    writeStore(path, value) {
      const text = JSON.stringify(value);
      files.set(path, intercept(text, path));
      return text;
    },
    append: (path, text) => void files.set(path, (files.get(path) ?? '') + intercept(text, path)),
    move(from, to) {
      intercept('', from);
      if (!files.has(from)) return false;
      files.set(to, files.get(from)!);
      return files.delete(from);
    },
    remove(path) {
      intercept('', path);
      for (const each of [path, ...below(path)]) files.delete(each);
    },
    list: (folder) => [...new Set(below(folder).map((path) => path.slice(folder.length + 1).split(sep)[0]!))],
  };
}
