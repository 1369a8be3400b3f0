import { posix } from 'node:path';
import type { Protection } from './protection';

/** Words end at a space, comma or semicolon, unless that stands in quotes or braces. */
const WORD = /(?:"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’|`[^`]*`|\{(?:[^{}]|\{[^{}]*\})*\}|[^\s,;])+/g;
const ITEM = /(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^\n,;])+/g;
const QUOTED = /^(!?)["'“‘`]([^"“”`]+)["'”’`]$/;
const MAX_HINT_CHANGES = 2;

/** The `protect` globs as the goal's files show that they were meant, and those of them that match nothing. */
export interface Globs {
  protection: Protection;
  idle: { glob: string; hint: string | null }[];
}

const unquoted = (glob: string): string => glob.trim().replace(QUOTED, '$1$2');
const split = (text: string, pattern: RegExp): string[] =>
  (text.match(pattern) ?? []).map(unquoted).filter((glob) => glob.replace('!', '') !== '');

/** The ways to read one typed value, the most literal first: as it is, without quotes, and as a list. */
function readingsOf(typed: string): string[][] {
  const bare = unquoted(typed);
  const inner = /["'“‘`]/.test(bare) ? typed : bare;
  const readings = [[typed], [bare], split(inner, ITEM), split(inner, WORD)];
  return readings.filter((globs) => globs.length > 0 && !globs.some((glob) => glob.includes('\n')));
}

/** Every glob that the typed values could mean. */
export const possibleGlobs = (typed: string[]): string[] => [...new Set(typed.flatMap(readingsOf).flat())];

/** The globs that a typed value means. A real path with a space or a comma is not split. */
export function globsMeant(typed: string, matchesFile: (glob: string) => boolean): string[] {
  const readings = readingsOf(typed);
  const found = (glob: string): boolean => matchesFile(glob.replace(/^!/, ''));
  const counts = readings.map((globs) => globs.filter(found).length);
  return (
    readings.find((globs, index) => counts[index] === globs.length) ??
    (counts.some(Boolean) ? readings[counts.indexOf(Math.max(...counts))] : readings.at(-1)) ??
    []
  );
}

/** The folders on the way to each absolute glob. One of them may be the goal's folder by another name. */
export function foldersNamedIn(typed: string[]): string[] {
  const folders = possibleGlobs(typed).flatMap((glob) => {
    const parts = glob.replace(/^!/, '').replaceAll('\\', '/').split('/');
    const isAbsolute = /^([a-z]:)?$/i.test(parts[0] ?? '');
    return isAbsolute ? parts.slice(1).map((_, index) => parts.slice(0, index + 2).join('/')) : [];
  });
  return [...new Set(folders)];
}

/** A glob like this one that does match: in another case, with a name that is a little off, or deeper down. */
export function nearMatch(
  glob: string,
  paths: string[],
  matchesFile: (glob: string) => boolean,
): string | null {
  const names = [...new Set(paths.flatMap((path) => path.split('/')))];
  const parts = glob.split('/');
  const isName = (part: string): boolean => /^[^*?[{]+$/.test(part) && !/^\.\.?$/.test(part);
  const recased = parts.map((part) =>
    isName(part) && !names.includes(part)
      ? (names.find((name) => name.toLowerCase() === part.toLowerCase()) ?? part)
      : part,
  );
  const respelt = recased.flatMap((part, index) =>
    names
      .filter((name) => isName(part) && name !== part && isNear(part, name))
      .slice(0, 5)
      .map((name) => recased.with(index, name).join('/')),
  );
  const candidates = [recased.join('/'), glob.toLowerCase(), ...respelt, posix.join('**', glob)];
  return candidates.find((candidate) => candidate !== glob && matchesFile(candidate)) ?? null;
}

/** They differ in one short stretch, or only by underscores and a plural. */
function isNear(typed: string, name: string): boolean {
  const [a, b] = [typed.toLowerCase(), name.toLowerCase()];
  const stem = (word: string): string => word.replace(/^[_.]+|s?_*$/g, '');
  if (stem(a) === stem(b)) return true;
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return head + tail >= 2 && Math.max(a.length, b.length) - head - tail <= MAX_HINT_CHANGES;
}
