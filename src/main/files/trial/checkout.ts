import { posix } from 'node:path';
import { exists } from '../../git/history';
import type { Git, LeasedGit } from '../../git/runner';
import { layoutOf } from '../../git/status';
import { SUBMODULE_MODE, type Entry } from '../../git/trees';
import { NO_HOOKS } from '../../git/writing';
import { fileSystemOf } from '../../system/file-system';
import { encodeNames, foldersHolding, joinFields } from '../../system/file-system/names';
import { digest, EXTRAS } from '../checkpoints/entries';
import { TrialVoid, type Doubt } from './void';

/**
 * A trial is a repository of its own that reads the person's objects and settings, and has a copy of their refs.
 * So git works there, whatever it writes stays there, and their repository has no record of it.
 */

/** What a trial's repository is modelled on. */
export interface Origin {
  /** In the folder that has these files. */
  top: string;
  gitDir: string;
  commonDir: string;
  objects: string[];
  config: string;
  refs: string;
  isSparse: boolean;
}

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** Whatever the person's settings say, git must look at every file here, and leave no program running. */
const OWN_SETTINGS = `[core]
bare = false
fsmonitor = false
ignoreStat = false
splitIndex = false
untrackedCache = false
trustctime = true
checkStat = default
[index]
sparse = false
[submodule]
recurse = false
[gc]
auto = 0
[maintenance]
auto = false
`;

export async function originOf(git: Git, moreObjects: string[]): Promise<Origin | null> {
  const layout = await layoutOf(git);
  if (!layout) return null;
  const { top, gitDir, commonDir, objectFormat } = layout;
  const [listed, refs, sparse, lfs] = await Promise.all([
    git.fields(['config', '--list', '--name-only', '--show-origin', '-z']),
    git.text(['for-each-ref', '--format=%(objectname) %(refname)']),
    git.ask(['config', '--bool', 'core.sparseCheckout']),
    git.ask(['config', 'lfs.storage']),
  ]);
  const from = (folder: string, path: string): string =>
    quoted(/^(\/|\w:)/.test(path) ? path : posix.join(folder, path));
  // Each by name, since a conditional include would not match the trial's folder.
  const included = new Set(listed.flatMap((field) => /^file:(.+)/s.exec(field)?.[1] ?? []));
  const config = [
    `[core]\nrepositoryFormatVersion = ${objectFormat === 'sha1' ? 0 : `1\n[extensions]\nobjectFormat = ${objectFormat}`}`,
    ...[...included].map((path) => `[include]\npath = ${from(top, path)}`),
    `[lfs]\nstorage = ${from(commonDir, lfs ?? 'lfs')}`,
    OWN_SETTINGS,
  ].join('\n');
  const objects = [`${commonDir}/objects`, ...moreObjects];
  return { top, gitDir, commonDir, objects, config, refs, isSparse: sparse === 'true' };
}

export interface Checkout {
  /** In the trial's root, or in a submodule there. */
  git: LeasedGit;
  origin: Origin;
  /** A folder for indexes that no check can reach. */
  indexes: string;
  commit: string | null;
  tree: string;
  /** Full paths that stay though the tree lacks them. A folder's ends with a slash. */
  kept: string[];
  doubt: Doubt;
}

/** Makes the folder hold the tree and what is kept, and nothing else. Resolves to the tree's files. */
export async function checkOut(checkout: Checkout): Promise<Map<string, Entry>> {
  const { origin, indexes, commit, tree, kept } = checkout;
  const [files, root] = [fileSystemOf(checkout.git.machine), checkout.git.place.cwd];
  const index = `${indexes}/${digest(root)}`;
  await files.remove([`${root}/.git`, `${index}.lock`]);
  await files.makePrivateFolder(`${root}/.git/refs`);
  const written = {
    HEAD: `${commit ?? 'ref: refs/heads/goalkeeper-trial'}\n`,
    config: origin.config,
    'packed-refs': origin.refs,
    // Without quotes, which LFS does not read.
    'objects/info/alternates': origin.objects.map((path) => `${path}\n`).join(''),
  };
  await Promise.all(
    Object.entries(written).map(([name, text]) => files.write(`${root}/.git/${name}`, encodeNames(text))),
  );
  await files.copy([
    ...['info/exclude', 'info/attributes', 'shallow'].map((name) => ({
      from: `${origin.commonDir}/${name}`,
      to: `${root}/.git/${name}`,
    })),
    { from: `${origin.gitDir}/info/sparse-checkout`, to: `${root}/.git/info/sparse-checkout` },
  ]);

  const git = checkout.git.with({ ...NO_HOOKS, env: { GIT_DIR: `${root}/.git`, GIT_INDEX_FILE: index } });
  const read = await git.run(['read-tree', '--reset', '-u', tree], { answers: 'any' });
  if (read.exitCode !== 0)
    throw new TrialVoid('Git could not write out the files to try.', git.causeOf(read));

  const entries = new Map<string, Entry>();
  const skipped: string[] = [];
  const listing = await git.text(['ls-files', '-z', '--stage', '-t']);
  for (const [, tag, mode = '', id = '', path = ''] of listing.matchAll(/(\w) (\d+) (\w+) \d\t([^\0]+)\0/g)) {
    if (!path.startsWith(EXTRAS)) entries.set(path, { mode, id });
    if (tag === 'S') skipped.push(path);
  }
  if (origin.isSparse) await widen(git, origin, skipped);
  const inside = kept.flatMap((path) => (path.startsWith(`${root}/`) ? path.slice(root.length + 1) : []));
  // Cargo builds again whatever has a newer source, and each file that changes here gets the time of now.
  const targets = [...entries.keys()].flatMap((path) =>
    /(^|\/)Cargo\.toml$/.test(path) ? path.replace(/Cargo\.toml$/, 'target/') : [],
  );
  await clean(git, [...inside, ...targets], `${index}.kept`);
  await files.remove([`${root}/${EXTRAS}`]);
  await files.copy([{ from: index, to: `${root}/.git/index` }]);
  return entries;
}

const asPattern = (path: string): string => `/${path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}`;

/** Removes what the index lacks, apart from `kept`. Empty folders go too, since Python takes one for a package. */
async function clean(git: Git, kept: string[], patternFile: string): Promise<void> {
  const files = fileSystemOf(git.machine);
  const full = (path: string): string => `${git.place.cwd}/${path.replace(/\/$/, '')}`;
  await files.write(
    patternFile,
    encodeNames(
      kept
        .filter((path) => path.endsWith('/'))
        .map(asPattern)
        .join('\n'),
    ),
  );
  const [isKept, holdsKept] = [new Set(kept), new Set(foldersHolding(kept))];
  const list = (...flags: string[]): Promise<string[]> =>
    git.fields(['ls-files', '-z', '--others', `--exclude-from=${patternFile}`, ...flags]);
  const outermost = await list('--directory');
  const inner = outermost.some((path) => holdsKept.has(path)) ? await list() : [];
  const left = [...outermost, ...inner].filter((path) => !isKept.has(path) && !holdsKept.has(path));
  await files.remove(left.map(full));
  await files.removeEmptyFolders(foldersHolding(inner).sort().reverse().map(full));
}

/** A sparse checkout can have files outside its patterns, such as those that the agent wrote there. */
async function widen(git: Git, origin: Origin, skipped: string[]): Promise<void> {
  const stats = await fileSystemOf(git.machine).stat(skipped.map((path) => `${origin.top}/${path}`));
  const input = joinFields(skipped.filter((_, at) => stats[at]));
  await git.run(['update-index', '-z', '--no-skip-worktree', '--stdin'], { input });
  await git.run(['checkout-index', '-z', '--force', '--index', '--stdin'], { input });
}

/**
 * The same with each submodule at its commit, from the first of the `checkouts` that has that. One that none of them has
 * fetched stays empty, as it is there.
 */
export async function checkOutAll(checkout: Checkout, checkouts: string[]): Promise<Map<string, Entry>> {
  const { git } = checkout;
  const files = fileSystemOf(git.machine);
  const entries = await checkOut(checkout);
  for (const [path, { id }] of [...entries].filter(([, { mode }]) => mode === SUBMODULE_MODE)) {
    const folders = checkouts.map((folder) => `${folder}/${path}`);
    const stats = await files.stat(folders.map((folder) => `${folder}/.git`));
    const fetched = folders.filter((_, at) => stats[at]).map((cwd) => git.with({ cwd }));
    if (fetched.length === 0) continue;
    const holds = await Promise.all(fetched.map((source) => exists(source, id)));
    const source = fetched.find((_, at) => holds[at]);
    const origin = source && (await originOf(source, []));
    if (!origin) {
      checkout.doubt(
        `The submodule ${path} lacks the commit ${id.slice(0, 7)}, which has to be fetched there.`,
      );
      continue;
    }
    const inner = {
      ...checkout,
      git: git.with({ cwd: `${git.place.cwd}/${path}` }),
      origin,
      commit: id,
      tree: id,
    };
    for (const [name, entry] of await checkOutAll(inner, folders)) entries.set(`${path}/${name}`, entry);
  }
  return entries;
}
