import type { Checkpoint } from '../../../shared/checkpoint';
import { hashFiles } from '../../git/blobs';
import { GitFailure, type Git } from '../../git/runner';
import type { Status } from '../../git/status';
import { isSame, setEntries, SUBMODULE_MODE, type Entry, type Placed } from '../../git/trees';
import { signatureOf, type Stat } from '../../system/file-system/api';
import { foldersHolding, joinFields, liesIn } from '../../system/file-system/names';
import { BITS, bitsEntry, EXTRAS, fingerprintEntry, LARGE, LINKED, pathOf, usualBitsFor } from './entries';
import { MAX_FILE_BYTES } from './limits';
import { isBelow, listChanges, listNested, respelledIn, type Listing } from './listing';
import { treesOf, type Form, type Store, type Trees } from './store';
import { keepObjects, packIfWorthwhile } from './upkeep';
import { watchedAmong, watchedBehind } from './watched-files';
import type { Watch, Workspace } from './workspace';

/** Reads the goal's files into the store. */

/** Git may compare times by the second, and some file systems keep no finer ones. */
const RECENT_MS = 2_500;
/** Bounds the memory that full paths take. */
const STATS_AT_ONCE = 5_000;

export interface Snapshot extends Trees, Pick<Checkpoint, 'head'> {
  readAt: number;
  ignored: string[];
}

export interface SnapshotRequest {
  workspace: Workspace;
  watch: Watch;
  /** The last checkpoint. For the first, both are the empty tree. */
  last: Trees;
  /** Files to read even where git ignores them. */
  also?: string[];
}

export const markerOf = ({ info }: Store, goalId: string): string =>
  `${info.repository?.gitDir}/goalkeeper-${goalId}`;

const isStorable = (stat: Stat | null | undefined): boolean =>
  stat?.kind === 'link' || (stat?.kind === 'file' && stat.isReadable && stat.size <= MAX_FILE_BYTES);

export async function takeSnapshot(store: Store, request: SnapshotRequest): Promise<Snapshot> {
  const { memory, notes, info } = store;
  const { watch, last } = request;
  const [readAt, { isFirst, copiedIndex, merging }] = await Promise.all([
    store.files.now(),
    open(store, request.workspace),
  ]);
  const isCopyFresh = copiedIndex !== null;
  const listing = await listChanges(store, isCopyFresh, isFirst);
  const { status, extras } = listing;
  const [watched, respelled, respelledInGit] = await Promise.all([
    watchedAmong(store, watch, listing.ignored),
    respelledIn(store, store.inRepository.with({ env: { GIT_INDEX_FILE: `${info.path}/index` } })),
    respelledIn(store, store.inRepository),
  ]);
  const large = [...extras.keys()].flatMap((key) =>
    key.startsWith(LARGE) && !key.includes(LINKED) ? key.slice(LARGE.length) : [],
  );
  const sure = [
    ...listing.touched,
    ...listing.others,
    ...large,
    ...watched,
    ...respelled.map(({ to }) => to),
    ...(request.also ?? []),
  ];
  const found = await examine(store, [...sure, ...(isFirst ? await namesIn(store, last.tree) : [])], listing);
  for (const { from } of respelled) found.stats.set(from, null);

  // A file that the copy has only because it was added here must leave it once it is ignored.
  if (!isCopyFresh && status && [...found.stats.keys()].some((path) => /(^|\/)\.gitignore$/.test(path))) {
    notes.update({ copiedIndex: '' });
    return takeSnapshot(store, request);
  }

  const { stats, nested, stale } = found;
  const links = new Set(notes.get().links);
  const gone: Placed[] = [];
  const read: string[] = [];
  stats.forEach((stat, path) => {
    links[stat?.kind === 'link' ? 'add' : 'delete'](path);
    if (!isStorable(stat) || found.forced.has(path)) gone.push({ path, after: null });
    if (isStorable(stat)) read.push(path);
  });
  const linked = await watchedBehind(store, watch, [...links]);
  const recent: [string, string][] = [];
  for (const seen of [stats, found.unchanged])
    seen.forEach((stat, path) => {
      if (stat && stat.changedAt > readAt - RECENT_MS) recent.push([path, signatureOf(stat)]);
    });
  const wanted = await extrasFor(store, extras, stats, linked.paths, last.tree);
  // Before the index, which would otherwise hold files that the notes know nothing of.
  const ofCopy = copiedIndex ?? notes.get().copiedIndex;
  notes.update({
    nested,
    links: [...links],
    hasTooManyLinked: linked.isCut,
    recent: [...recent, ...stale],
    // A kill may leave a new file in the copy alone, where git would never name it again.
    ...(stats.size > 0 && { copiedIndex: '' }),
  });

  const [tree, gitTree] = await Promise.all([
    writeTree(store, 'disk', [...gone, ...wanted], read, last.tree),
    status && gitFormOf(store, status, stats, respelledInGit, last.tree),
  ]);
  // Git writes no object that the repository has, so the store may lack some of this form.
  if (gitTree && !isFirst && gitTree !== tree && gitTree !== last.gitTree)
    await keepObjects(store, [gitTree, `^${last.gitTree ?? last.tree}`]);
  notes.update({ recent, copiedIndex: ofCopy });
  if (!isFirst) memory.bytesSincePacking += read.reduce((sum, path) => sum + (stats.get(path)?.size ?? 0), 0);
  await packIfWorthwhile(store);
  const head = status && { commit: status.commit, branch: status.branch, ...(merging && { merging }) };
  return { ...treesOf(tree, gitTree ?? tree), ...(head && { head }), readAt, ignored: listing.ignored };
}

async function namesIn(store: Store, tree: string): Promise<string[]> {
  return [...(await store.list(tree)).keys()].filter((key) => !key.startsWith(EXTRAS));
}

/** Makes sure that this is still the goal's repository, and copies the person's index if that has changed. */
async function open(
  store: Store,
  { goalId, isComplete }: Workspace,
): Promise<{ isFirst: boolean; copiedIndex: string | null; merging: string | undefined }> {
  const { files, notes, info, memory } = store;
  const { path, top, repository } = info;
  const locks = [`${path}/index.lock`, `${path}/git-index.lock`];
  const theirs = repository
    ? [
        markerOf(store, goalId),
        `${repository.gitDir}/index`,
        `${repository.objects}/../info/exclude`,
        `${repository.gitDir}/MERGE_HEAD`,
      ]
    : [];
  const [folder, head, index, lock, otherLock, marker, theirIndex, exclude, mergeHead] = await files.stat(
    [top, `${path}/HEAD`, `${path}/index`, ...locks, ...theirs],
    { follow: true },
  );
  if (!head) throw new GitFailure(`The checkpoints in ${path} are gone`);
  if (!folder) throw new GitFailure(`There is no folder ${top}`);
  // Left by a git that was killed.
  if (lock ?? otherLock) await files.remove(locks);
  if (!repository) return { isFirst: !index, copiedIndex: null, merging: undefined };

  if (notes.get().isMarked && !marker)
    throw new GitFailure(`The git repository in ${top} was removed or replaced`);
  if (!notes.get().isMarked && !isComplete) {
    // A repository that cannot be written has no marker.
    const marking = files.write(markerOf(store, goalId), Buffer.of());
    notes.update({
      isMarked: await marking.then(
        () => true,
        () => false,
      ),
    });
  }
  const merging = mergeHead
    ? (await files.read(`${repository.gitDir}/MERGE_HEAD`, 200))?.toString().split('\n')[0]
    : undefined;
  const signature = `${signatureOf(theirIndex)} ${signatureOf(exclude)}`;
  if (index && signature === notes.get().copiedIndex) return { isFirst: false, copiedIndex: null, merging };
  memory.written.git = undefined;
  await files.remove([`${path}/git-index`]);
  await files.copy([{ from: `${repository.gitDir}/index`, to: `${path}/git-index` }]);
  return { isFirst: !index, copiedIndex: signature, merging };
}

interface Examined {
  /** What has to be brought into the index, or out of it. Null is no file. */
  stats: Map<string, Stat | null>;
  /** The files that turned out to be as they were. */
  unchanged: Map<string, Stat | null>;
  /** Changed in a way that git's own times do not show. */
  forced: Set<string>;
  /** Their last signatures, which hold until the index has them. */
  stale: [string, string][];
  nested: string[];
}

async function examine(store: Store, sure: string[], { touched }: Listing): Promise<Examined> {
  const recent = new Map(store.notes.get().recent);
  const nested = new Set(store.notes.get().nested);
  const stats = new Map<string, Stat | null>();
  const certain = new Set(sure.map(withoutSlash));
  for (
    let paths = [...certain, ...[...recent.keys()].filter((path) => !certain.has(path))];
    paths.length > 0;
  ) {
    await statsOf(store, paths, stats);
    const folders = paths.filter(
      (path) => stats.get(path)?.kind === 'folder' && !isBelow(store.info.crowds, `${path}/`),
    );
    const marks = await store.files.stat(folders.map((path) => store.full(`${path}/.git`)));
    const repositories = folders.filter((_, at) => marks[at]).map((path) => `${path}/`);
    for (const folder of repositories) nested.add(folder);
    const inside = await Promise.all(repositories.map((folder) => listNested(store, folder)));
    paths = inside
      .flat()
      .map(withoutSlash)
      .filter((path) => !stats.has(path));
    for (const path of paths) certain.add(path);
  }
  const isTouched = new Set(recent.size > 0 ? touched : []);
  const forced: string[] = [];
  const unchanged = new Map<string, Stat | null>();
  recent.forEach((signature, path) => {
    const stat = stats.get(path) ?? null;
    if (signature !== signatureOf(stat)) {
      if (!isTouched.has(path)) forced.push(path);
    } else if (!certain.has(path) && stats.delete(path)) unchanged.set(path, stat);
  });
  return {
    stats,
    unchanged,
    forced: new Set(forced),
    stale: forced.map((path) => [path, '']),
    nested: [...nested],
  };
}

const withoutSlash = (path: string): string => (path.endsWith('/') ? path.slice(0, -1) : path);

/** Adds them to `found`. A path that leads through a link names no file of this checkout. */
export async function statsOf(
  store: Store,
  paths: string[],
  found = new Map<string, Stat | null>(),
): Promise<Map<string, Stat | null>> {
  for (let start = 0; start < paths.length; start += STATS_AT_ONCE) {
    const group = paths.slice(start, start + STATS_AT_ONCE);
    const folders = foldersHolding(group);
    const stats = await store.files.stat(group.concat(folders).map(store.full));
    const links = new Set(folders.filter((_, at) => stats[group.length + at]?.kind === 'link'));
    group.forEach((path, at) => found.set(path, liesIn(links, path) ? null : (stats[at] ?? null)));
  }
  return found;
}

/** The changes to the extras that the files call for. */
async function extrasFor(
  store: Store,
  present: Map<string, Entry>,
  stats: Map<string, Stat | null>,
  linked: string[],
  like: string,
): Promise<Placed[]> {
  const wanted = new Map<string, Entry | null>();
  const noted = new Set([...present.keys()].map(pathOf));
  const fingerprint = (stat: Stat | null | undefined): Entry | null =>
    stat?.kind === 'file' && !isStorable(stat) ? fingerprintEntry(signatureOf(stat), like) : null;
  for (const [path, stat] of stats) {
    const hasBits = stat?.kind === 'file' && isStorable(stat);
    const isUnusual = hasBits && stat.bits !== usualBitsFor(store.info.usualBits, (stat.bits & 0o100) !== 0);
    if (isUnusual || noted.has(path)) wanted.set(BITS + path, isUnusual ? bitsEntry(stat.bits, like) : null);
    const print = fingerprint(stat);
    if (print ?? noted.has(path)) wanted.set(LARGE + path, print);
  }

  for (const key of present.keys()) if (key.includes(LINKED)) wanted.set(key, null);
  const targets = await store.files.stat(linked.map(store.full), { follow: true });
  const small = linked.filter((_, at) => isStorable(targets[at]));
  const ids = await hashFiles(store.onDisk, small, ['-w', '--no-filters']);
  for (const [at, path] of small.entries()) wanted.set(LINKED + path, { mode: '100644', id: ids[at] ?? '' });
  for (const [at, path] of linked.entries()) wanted.set(LARGE + LINKED + path, fingerprint(targets[at]));
  return [...wanted].flatMap(([path, after]) => (isSame(present.get(path), after) ? [] : { path, after }));
}

/** What `git add --all` would make of the files, less those that are too large to store. */
async function gitFormOf(
  store: Store,
  status: Status,
  known: Map<string, Stat | null>,
  respelled: { from: string; to: string }[],
  like: string,
): Promise<string> {
  const untracked = status.untracked.filter(
    (path) => path.startsWith(store.info.scope) && !path.endsWith('/'),
  );
  const paths = [...status.dirty.keys(), ...untracked, ...respelled.map(({ to }) => to)];
  const stats = await statsOf(
    store,
    paths.filter((path) => !known.has(path)),
  );
  const isSubmodule = (path: string): boolean => status.dirty.get(path)?.inIndex?.mode === SUBMODULE_MODE;
  const read: string[] = [];
  const gone = respelled.map(({ from }) => from);
  for (const path of paths) {
    const stat = known.get(path) ?? stats.get(path);
    if (isStorable(stat) || (stat?.kind === 'folder' && isSubmodule(path))) read.push(path);
    // An entry that is still unmerged would keep the tree from being written.
    else if (stat?.kind !== 'file' || status.dirty.get(path)?.isUnmerged) gone.push(path);
  }
  const kept = read.filter((path) => !respelled.some(({ from }) => from === path));
  return writeTree(
    store,
    'git',
    gone.map((path) => ({ path, after: null })),
    kept,
    like,
  );
}

async function writeTree(
  store: Store,
  form: Form,
  placed: Placed[],
  read: string[],
  like: string,
): Promise<string> {
  const { written } = store.memory;
  const git: Git =
    form === 'disk' ? store.onDisk : store.inRepository.with({ config: ['core.ignoreCase=false'] });
  if (placed.length + read.length > 0) written[form] = undefined;
  await setEntries(git, placed, like);
  const add = (): Promise<unknown> =>
    git.run(['update-index', '-z', '--add', '--replace', '--remove', '--stdin'], {
      input: joinFields(read.toSorted()),
    });
  // A file that shrinks while git reads it fails the first try.
  if (read.length > 0) await add().catch(add);
  return (written[form] ??= await git.line(['write-tree', '--missing-ok']));
}
