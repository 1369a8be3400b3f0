import { isUtf8 } from 'node:buffer';

/** A file's name is any bytes. Those that are not UTF-8 become lone surrogates, and turn back into the same bytes. */

const FIRST_SURROGATE = 0xdc00;

export function decodeNames(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
    const part = Buffer.from(run, 'latin1');
    if (isUtf8(part)) return part.toString();
    return Array.from(part, (byte) => String.fromCharCode(FIRST_SURROGATE + byte)).join('');
  });
}

export function encodeNames(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  return Buffer.concat(
    text
      .split(/([\udc80-\udcff])/u)
      .map((part, index) =>
        index % 2 ? Buffer.of(part.charCodeAt(0) - FIRST_SURROGATE) : Buffer.from(part),
      ),
  );
}

export const joinFields = (fields: string[]): string => fields.concat('').join('\0');

export const splitFields = (text: string): string[] => text.split('\0').filter(Boolean);

/** The folder that holds a relative path, with a slash at its end. The root is the empty string. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);

/** The folders that hold any of these paths, each once. */
export function foldersHolding(paths: string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths)
    for (let folder = folderOf(path); folder && !folders.has(folder); folder = folderOf(folder))
      folders.add(folder);
  return [...folders];
}

/** The folders that hold a relative path, outermost first and each with a slash at its end. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.indexOf('/'); end >= 0 && end < path.length - 1; end = path.indexOf('/', end + 1))
    folders.push(path.slice(0, end + 1));
  return folders;
}

/** Whether one of these folders, each with a slash at its end, holds the path. */
export const liesIn = (folders: Set<string>, path: string): boolean =>
  folders.size > 0 && foldersAbove(path).some((folder) => folders.has(folder));
