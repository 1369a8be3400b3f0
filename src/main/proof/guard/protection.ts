import { posix } from 'node:path';
import picomatch from 'picomatch';
import { escapeGlob } from './snapshot';

const MAX_ALTERNATIVES = 64;

/** The person's `protect` globs, for paths from the root of the repository. */
export interface Protection {
  covers(path: string): boolean;
  /** The same files in git's terms. */
  pathspecs: string[];
}

/**
 * Globs read as in a .gitignore in the goal's folder: a name without a slash matches at any depth, a folder
 * covers all below it, and `!` makes an exception. Braces, backslashes and absolute paths work too.
 */
export function protectionOf(globs: string[], directory: string, prefix: string): Protection {
  const patternsOf = (typed: string[]): string[] =>
    typed.flatMap(expandBraces).flatMap((glob) => fromRoot(glob, directory, prefix));
  const included = patternsOf(globs.filter((glob) => !glob.startsWith('!')));
  const excepted = patternsOf(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  const [includes, excepts] = [matcherOf(included), matcherOf(excepted)];
  return {
    covers: (path) => includes(path) && !excepts(path),
    pathspecs: included.map((pattern) => `:(glob)${pattern}`),
  };
}

function matcherOf(patterns: string[]): (path: string) => boolean {
  // Parentheses are common in folder names, and would be read as a group.
  const escaped = patterns.map((pattern) => pattern.replace(/[()|{}]/g, '\\$&'));
  return picomatch(escaped, { dot: true, nonegate: true, windows: false });
}

function fromRoot(typed: string, directory: string, prefix: string): string[] {
  const folder = `${directory.replaceAll('\\', '/').replace(/\/$/, '')}/`;
  const slashed = typed.replaceAll('\\', '/');
  const glob = (slashed.startsWith(folder) ? `./${slashed.slice(folder.length)}` : slashed).replace(
    /\/$/,
    '',
  );
  const anchored = glob.includes('/') || glob === '.' ? glob : `**/${glob}`;
  const pattern = posix.join('.', escapeGlob(prefix), anchored).replace(/\/$/, '');
  if (pattern.split('/')[0] === '..') return [];
  return pattern === '.' ? ['**'] : [pattern, `${pattern}/**`];
}

function expandBraces(glob: string): string[] {
  const group = /\{([^{}]*)\}/.exec(glob);
  if (!group?.[1]?.includes(',')) return [glob];
  const [before, after] = [glob.slice(0, group.index), glob.slice(group.index + group[0].length)];
  const choices = group[1].split(',');
  const endings = expandBraces(after);
  // Too many to list: a wildcard protects more, never less.
  const middles = choices.length * endings.length > MAX_ALTERNATIVES ? ['*'] : choices;
  return middles.flatMap((middle) => endings.map((ending) => before + middle + ending));
}
