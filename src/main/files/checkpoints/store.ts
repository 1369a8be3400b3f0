import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Checkpoint } from '../../../shared/checkpoint';
import { mergeVersions, readBlobs, sizesOf, type Versions } from '../../git/blobs';
import { Git } from '../../git/runner';
import { amendTree, diffPairs, emptyTree, listTree, versionOf, type Entry } from '../../git/trees';
import { fileSystemOf } from '../../system/file-system';
import type { FileSystem } from '../../system/file-system/api';
import { splitFields } from '../../system/file-system/names';
import type { Redact } from '../../system/redact';
import type { Machine } from '../../system/shell';
import { digestOf, LINKED, placementsOf, withLargeInPlace, type FileEdit, type Version } from './entries';
import type { NotesFile } from './notes';
import type { StoreInfo } from './store-info';

const MAX_TEXT_BYTES = 1_000_000;
export const FIND_RENAMES = ['-M', '-l400'];

/** The files as they are on the disk, or as git would commit them. */
export type Form = 'disk' | 'git';
export type Trees = Pick<Checkpoint, 'tree' | 'gitTree'>;

export const treeIn = (form: Form, { tree, gitTree }: Trees): string => (form === 'git' && gitTree) || tree;
export const treesOf = (tree: string, gitTree: string): Trees =>
  tree === gitTree ? { tree } : { tree, gitTree };

/** What is kept of one goal's store between calls. Keys name git objects, so none goes stale. */
export class StoreMemory {
  /** A store has one pair of indexes, so the loop and the window take turns at them. */
  readonly inTurn = pLimit(1);
  /** The tree that each index holds, unless it has changed since that was written. */
  written: Partial<Record<Form, string>> = {};
  bytesSincePacking = 0;
  readonly edits = new LRUCache<string, FileEdit[]>({
    maxSize: 500_000,
    sizeCalculation: ({ length }) => length + 10,
  });
  readonly small = new LRUCache<string, Promise<unknown>>({ max: 2000 });
  readonly large = new LRUCache<string, Promise<unknown>>({ max: 12 });

  constructor(readonly notes: NotesFile) {}
}

/** Settings under which git looks at every file, keeps its index in one piece and starts nothing else. */
const PLAIN = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.splitIndex=false',
  'index.sparse=false',
  'core.safecrlf=false',
  'core.quotePath=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.compression=1',
  'submodule.recurse=false',
];

/**
 * One goal's store, for the length of one call. It is a bare repository with no refs, and two indexes: `index` has the
 * bytes on the disk, and `git-index` is the person's own with all changes added. `borrowed/` has the objects of the start.
 */
export class Store {
  readonly files: FileSystem;
  /** Sees the store alone. */
  readonly git: Git;

  constructor(
    readonly info: StoreInfo,
    readonly memory: StoreMemory,
    readonly machine: Machine,
    readonly redact: Redact,
    signal?: AbortSignal,
  ) {
    this.files = fileSystemOf(machine);
    const env = { GIT_DIR: info.path, GIT_NO_REPLACE_OBJECTS: '1' };
    const config = [...PLAIN, 'core.attributesFile=/dev/null'];
    this.git = new Git(machine, { cwd: info.path, env, config, signal, redact, isBrief: true });
  }

  get notes(): NotesFile {
    return this.memory.notes;
  }

  /** Reads and writes files byte for byte: the store's `info/attributes` turns every conversion off. */
  get onDisk(): Git {
    const isWindows = process.platform === 'win32' && !this.machine.remote;
    return this.git.with({
      cwd: this.info.top,
      env: { GIT_WORK_TREE: this.info.top, GIT_INDEX_FILE: `${this.info.path}/index` },
      config: [`core.fileMode=${!isWindows}`, 'core.ignoreCase=false', 'core.sparseCheckout=false'],
    });
  }

  /** Has the repository's settings, refs and objects, and writes only to the store. */
  get inRepository(): Git {
    const { path, top, repository } = this.info;
    if (!repository) return this.onDisk;
    const env = {
      GIT_DIR: repository.gitDir,
      GIT_WORK_TREE: top,
      GIT_INDEX_FILE: `${path}/git-index`,
      ...this.sharingObjects,
    };
    return new Git(this.machine, { ...this.git.place, cwd: top, env, config: PLAIN });
  }

  /** For a git in the repository that is to read the store too, and put new objects there. */
  get sharingObjects(): Record<string, string> {
    return {
      GIT_OBJECT_DIRECTORY: `${this.info.path}/objects`,
      // In quotes, since the list is split at colons.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${this.info.repository?.objects.replace(/["\\]/g, '\\$&')}"`,
    };
  }

  full = (path: string): string => {
    const { top } = this.info;
    const full = top.endsWith('/') ? top + path : `${top}/${path}`;
    return full.length > 1 && full.endsWith('/') ? full.slice(0, -1) : full;
  };

  /** A failure is not remembered. */
  recall<Value>(size: 'small' | 'large', key: string, compute: () => Promise<Value>): Promise<Value> {
    const cache = this.memory[size];
    const known = cache.get(key) as Promise<Value> | undefined;
    // Another caller's signal may have ended it.
    if (known) return known.catch(compute);
    const computing = compute();
    cache.set(key, computing);
    computing.catch(() => cache.delete(key));
    return computing;
  }

  /** For each pair of trees. Those that only the repository has need a `git` that sees it. */
  async editsIn(pairs: [string, string][], git = this.git): Promise<FileEdit[][]> {
    const { edits } = this.memory;
    const keys = pairs.map((pair) => (pair[0] === pair[1] ? '' : pair.join(' ')));
    const reversed = (key: string): FileEdit[] | undefined =>
      edits
        .get(key.split(' ').reverse().join(' '))
        ?.map(({ path, before, after }) => ({ path, before: after, after: before }));
    const known = new Map(keys.map((key) => [key, key ? (edits.get(key) ?? reversed(key)) : []]));
    const unread = [...known.keys()].filter((key) => !known.get(key));
    for (const [index, found] of (await diffPairs(git, unread)).entries())
      known.set(unread[index] ?? '', withLargeInPlace(found));
    for (const [key, found] of known) edits.set(key, found);
    return keys.map((key) => known.get(key) ?? []);
  }

  async editsBetween(before: string, after: string, git = this.git): Promise<FileEdit[]> {
    return (await this.editsIn([[before, after]], git))[0] ?? [];
  }

  /** The old path of each renamed file, by its new one. */
  async renames(trees: string[], git = this.git): Promise<Map<string, string>> {
    const find = (pair: string[]): Promise<string> =>
      git.text(['diff-tree', '-r', '-z', '--name-status', '--diff-filter=R', ...FIND_RENAMES, ...pair]);
    const printed = await this.recall('large', `renames ${trees.join()}`, () =>
      find(trees).catch(async () => find(await this.readable(trees, git))),
    );
    const sources = new Map<string, string>();
    const fields = splitFields(printed);
    for (let at = 0; at < fields.length; at += 3) sources.set(fields[at + 2] ?? '', fields[at + 1] ?? '');
    return sources;
  }

  /** A store that has shrunk no longer has the person's uncommitted files, and they may have deleted one since. */
  private async readable([before = '', after = '']: string[], git: Git): Promise<string[]> {
    const gone = (await this.editsBetween(before, after, git)).filter((edit) => !edit.after);
    const held = await sizesOf(
      git,
      gone.flatMap((edit) => edit.before?.id ?? []),
    );
    return [
      await this.amend(
        before,
        gone.filter((edit) => !held.has(edit.before?.id ?? '')),
        git,
      ),
      after,
    ];
  }

  list(tree: string, paths?: string[]): Promise<Map<string, Entry>> {
    return listTree(this.git, tree, paths);
  }

  /** The tree with the `after` of each edit in place. */
  async amend(tree: string, edits: FileEdit[], git = this.git): Promise<string> {
    if (edits.length === 0) return tree;
    const placements = placementsOf(edits);
    const make = (): Promise<string> => amendTree(git, this.info.path, tree, placements);
    // A follower's git puts the tree in the follower's store, which may shrink without this one's knowledge.
    const objects = git.place.env?.GIT_OBJECT_DIRECTORY;
    if (objects && objects !== `${this.info.path}/objects`) return make();
    const key = digestOf(placements, ({ path, after }) => versionOf(after) + path);
    // Another git may find the tree where this one does not see it.
    return this.recall('small', JSON.stringify([tree, key, git.place.env]), make);
  }

  /** Two trees that hold these files alone, as they were and as they became. */
  pairOf(edits: FileEdit[], like: string): Promise<[string, string]> {
    const side = (name: 'before' | 'after'): Promise<string> =>
      this.amend(
        emptyTree(like),
        edits.flatMap(({ path, [name]: after }) => (after ? { path, before: null, after } : [])),
      );
    return Promise.all([side('before'), side('after')]);
  }

  merge(versions: Versions, favoured?: 'ours' | 'theirs'): Promise<Version | null | undefined> {
    const key = ['merge', favoured, ...[versions.base, versions.ours, versions.theirs].map(versionOf)].join();
    return this.recall('small', key, () => mergeVersions(this.git, this.info.path, versions, favoured));
  }

  async textOf(version: Version | null): Promise<string | null> {
    return version && (version.large ? version.id : this.text([version.id]));
  }

  textAt(tree: string, path: string): Promise<string | null> {
    return this.text([`${tree}:${LINKED}${path}`, `${tree}:${path}`]);
  }

  /** Of the first that is a file. */
  private text(names: string[]): Promise<string | null> {
    return this.recall('small', names.join('\0'), async () => {
      const blobs = await readBlobs(
        this.git,
        names.filter((name) => !name.includes('\n')),
      );
      return blobs.find((blob) => blob !== null)?.toString('utf8', 0, MAX_TEXT_BYTES) ?? null;
    });
  }
}
