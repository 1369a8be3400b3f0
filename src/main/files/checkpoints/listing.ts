import { pathspecOf } from '../../git/paths';
import type { Git } from '../../git/runner';
import { statusOf, type Status } from '../../git/status';
import { parseEdits, type Entry } from '../../git/trees';
import { signatureOf } from '../../system/file-system/api';
import { foldersHolding } from '../../system/file-system/names';
import { EXTRAS } from './entries';
import type { Store } from './store';

/** Which files may have changed since the last checkpoint. Nothing is read here but names and times. */

export interface Listing {
  /** Null outside git. It has the files that differ from the store's copy of the person's index. */
  status: Status | null;
  /** In the store's index, and touched since. */
  touched: string[];
  /** Maybe new. A nested repository is among them, as one path. */
  others: string[];
  ignored: string[];
  extras: Map<string, Entry>;
}

export const isBelow = (folders: string[], path: string): boolean =>
  folders.some((folder) => path.startsWith(folder));

export function pathspecsOf({ info }: Store, scope = info.scope): string[] {
  return [
    scope ? pathspecOf(scope) : '.',
    ...[...info.own, ...info.crowds].map((path) => `:(exclude,literal)${path}`),
  ];
}

/** Lists against the store's index of the disk, by the repository's ignore rules. */
export function listOthers(store: Store, flags: string[] = [], git = store.inRepository): Promise<string[]> {
  const index = {
    env: { GIT_INDEX_FILE: `${store.info.path}/index` },
    config: ['core.sparseCheckout=false'],
  };
  return git
    .with(index)
    .fields(['ls-files', '-z', '--others', '--exclude-standard', ...flags, '--', ...pathspecsOf(store)]);
}

/** Git also names a folder that merely holds nothing but ignored files, and then those files too. */
function innermost(paths: string[]): string[] {
  const holders = new Set(foldersHolding(paths));
  return paths.filter((path) => !holders.has(path));
}

/** `isCopyFresh`: the person's index was copied just now, so it may know files that the store does not. */
export async function listChanges(store: Store, isCopyFresh: boolean, isFirst: boolean): Promise<Listing> {
  const { repository, scope, crowds } = store.info;
  const git = store.inRepository;
  // Status does not look into a nested repository.
  const seesAll = repository !== null && store.notes.get().nested.length === 0;
  const tracked = ['ls-files', '-z', '--cached', ...(isFirst ? [] : ['--ignored', '--exclude-standard'])];
  const [status, raw, others, ignored, known] = await Promise.all([
    repository &&
      statusOf(git.with({ env: { GIT_OPTIONAL_LOCKS: '1' } }), {
        pathspecs: pathspecsOf(store, ''),
        onlyUnstaged: true,
      }),
    store.onDisk.text([
      'diff-files',
      '-z',
      '--raw',
      '--no-abbrev',
      '--no-renames',
      '--ignore-submodules=none',
    ]),
    seesAll && !isCopyFresh ? [] : listOthers(store),
    seesAll ? [] : listOthers(store, ['--ignored', '--directory']),
    isCopyFresh ? git.fields([...tracked, '--', ...pathspecsOf(store)]) : [],
  ]);
  const edits = parseEdits(raw).get('') ?? [];
  const inScope = (path: string): boolean => path.startsWith(scope) && !isBelow(store.info.own, path);
  return {
    status,
    touched: edits.map(({ path }) => path).filter((path) => !path.startsWith(EXTRAS)),
    others: [...others, ...known, ...(status?.untracked ?? []), ...(status?.dirty.keys() ?? [])].filter(
      inScope,
    ),
    ignored: [...new Set([...(status?.ignored ?? []), ...innermost(ignored), ...crowds])].filter(inScope),
    // No such file is on the disk, so git lists each as deleted.
    extras: new Map(
      edits
        .filter(({ path }) => path.startsWith(EXTRAS))
        .flatMap(({ path, before }) => (before ? [[path, before]] : [])),
    ),
  };
}

/** The files of a nested repository, by its own rules. Once the store's index has one of them, git lists the rest. */
export async function listNested(store: Store, folder: string): Promise<string[]> {
  const unset = { GIT_DIR: undefined, GIT_WORK_TREE: undefined };
  const git = store.git.with({ cwd: store.full(folder), env: unset });
  const files = await git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return files.map((path) => folder + path);
}

/** Files whose name changed only in case, which git does not notice where the file system ignores that. */
export async function respelledIn(store: Store, git: Git): Promise<{ from: string; to: string }[]> {
  if (!store.info.repository?.ignoresCase) return [];
  const exact = git.with({ config: ['core.ignoreCase=false'] });
  const others = await exact.fields([
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
    '--',
    ...pathspecsOf(store),
  ]);
  if (others.length === 0) return [];
  const known = new Map((await exact.fields(['ls-files', '-z'])).map((path) => [path.toLowerCase(), path]));
  const pairs = others.flatMap((to) => {
    const from = known.get(to.toLowerCase());
    return from ? { from, to } : [];
  });
  const stats = await store.files.stat(pairs.flatMap(({ from, to }) => [from, to].map(store.full)));
  return pairs.filter(
    (_, at) => !stats[2 * at] || signatureOf(stats[2 * at]) === signatureOf(stats[2 * at + 1]),
  );
}
