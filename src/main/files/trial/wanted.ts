import type { Git } from '../../git/runner';
import { statusOf } from '../../git/status';
import { foldersAbove } from '../../system/file-system/names';
import { CACHES, isGenerated } from '../checkpoints/limits';
import type { IgnoredBy } from '../checkpoints/notes';
import type { Store } from '../checkpoints/store';

/** Which of the files that git does not track a trial gets. Paths start at the checkout's root, and a folder's ends with a slash. */

export const INSTALLED =
  /(^|\/)(node_modules|\.?venv|vendor|deps|Pods|\.bundle|\.yarn|\.terraform|[^/]+\.egg-info)\/?$/;
const COMPILED = /\.(o|obj|a|class)$/;
/** Beside `src`, these hold what a compiler made of it. */
const BESIDE_SOURCES = /(?<=^|\/)(lib|es|esm|cjs)\/$/;

export interface Wanted {
  /** What a package manager installed. */
  dependencies: string[];
  /** The person's own, such as settings and data. */
  others: string[];
  /** Those that git does not ignore. */
  untracked: Set<string>;
  /** Build output, which is left out: it was made from other code than the trial's. */
  unbuilt: string[];
  /** Some of that was there at the start. */
  wasBuilt: boolean;
}

/** `git` is in the goal's checkout. `withheld` includes the goal's own files, which only a tree may give. */
export async function wantedFrom(store: Store, git: Git, withheld: Set<string>): Promise<Wanted> {
  const { info, notes } = store;
  const { untracked, ignored } = await statusOf(git);
  for (const folder of notes.get().nested.filter((each) => !untracked.includes(each))) {
    const [mark] = await store.files.stat([store.full(`${folder}.git`)]);
    const inside = git.with({
      cwd: store.full(folder),
      env: { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined },
    });
    if (mark) ignored.push(...(await statusOf(inside)).ignored.map((path) => folder + path));
  }
  // One that has its own ignore file is listed in parts.
  const environments = await environmentsAmong(store, ignored);
  const wholes = new Set([...environments, ...info.crowds, ...info.own]);
  const wholeOf = (path: string): string => foldersAbove(path).find((folder) => wholes.has(folder)) ?? path;
  const isAllowed = (path: string): boolean => !withheld.has(path) && !info.own.includes(path);
  const loose = new Set(untracked.map(wholeOf).filter(isAllowed));

  const owners = new Map<string, IgnoredBy>(notes.get().ignored);
  const candidates = [...new Set([...ignored.map(wholeOf), ...loose])].filter(isAllowed);
  const isCompiled = await compiledAmong(store, candidates);
  const wanted: Wanted = { dependencies: [], others: [], untracked: loose, unbuilt: [], wasBuilt: false };
  for (const path of candidates) {
    const owner = owners.get(path);
    if (environments.has(path) || (INSTALLED.test(path) && isGenerated(path))) wanted.dependencies.push(path);
    else if (loose.has(path)) {
      if (!isCache(path)) wanted.others.push(path);
    } else if (isGenerated(path) || (isCompiled(path) && owner !== 'agent')) {
      if (isCache(path)) continue;
      wanted.unbuilt.push(path);
      wanted.wasBuilt ||= owner === 'start';
      // No commit will have what the agent wrote by hand, and a check writes its own files again.
    } else if (owner !== 'agent' && owner !== 'check') wanted.others.push(path);
  }
  return wanted;
}

const isCache = (path: string): boolean =>
  /(\.(pyc|tsbuildinfo|eslintcache|coverage)|(^|\/)(coverage|\.cache)\/)$/.test(path) ||
  path.split('/').some((name) => CACHES.includes(name) && !INSTALLED.test(name));

/** Python's, under any name. */
export async function environmentsAmong(store: Store, paths: string[]): Promise<Set<string>> {
  const marks = paths.flatMap((path) => {
    if (path.endsWith('/')) return `${path}pyvenv.cfg`;
    return path.endsWith('/pyvenv.cfg') ? path : [];
  });
  const stats = await store.files.stat(marks.map(store.full));
  return new Set(marks.flatMap((mark, at) => (stats[at] ? mark.replace(/pyvenv\.cfg$/, '') : [])));
}

async function compiledAmong(store: Store, paths: string[]): Promise<(path: string) => boolean> {
  const folders = paths.filter((path) => BESIDE_SOURCES.test(path));
  const sources = await store.files.stat(
    folders.map((path) => store.full(path.replace(BESIDE_SOURCES, 'src'))),
  );
  const built = new Set(folders.filter((_, at) => sources[at]));
  return (path) => built.has(path) || COMPILED.test(path);
}
