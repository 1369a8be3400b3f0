import { LRUCache } from 'lru-cache';
import type { Checkpoint, FileDiff, FileVersions, Pictures, History, Undo } from '../../../shared/checkpoint';
import type { ChangedFile, Inspection } from '../../../shared/proof';
import { GitMissing } from '../../git/runner';
import { diffTrees, type Edit } from '../../git/trees';
import type { DataFolder } from '../../storage/data-folder';
import { FileFailure } from '../../system/file-system/api';
import type { Log } from '../../system/log';
import type { Redact } from '../../system/redact';
import { changeIn, changeOf, fromFolder } from '../change/change';
import { fileDiffs, type DiffOptions } from '../change/file-diffs';
import { NO_PATCH, patchOf, type Patch } from '../change/patch';
import { picturesOf } from '../change/pictures';
import { versionsOf } from '../change/versions';
import type { Lease } from '../lease';
import {
  differsOnlyInOutput,
  filesOf,
  isBeyondReach,
  planDiscard,
  planUndo,
  type UndoPlan,
} from '../undo/plan';
import { writeFiles, type Written } from '../undo/write';
import { attribute, type Attributed, type Shift } from './attribute';
import { createStore } from './create';
import { pathOf } from './entries';
import { unignoredIn } from './ignored-files';
import { notePrivateContent, privatePlaceAt, secretsAmong } from './private-content';
import { NotesFile } from './notes';
import { markerOf, takeSnapshot, type Snapshot } from './snapshot';
import { Store, StoreMemory, treeIn, treesOf } from './store';
import { infoOf, type StoreInfo } from './store-info';
import { shrink, withBorrowedObjects } from './upkeep';
import type { Watch, Workspace } from './workspace';

const MAX_REMEMBERED_GOALS = 64;

type Stamp = Pick<Checkpoint, 'round' | 'at'>;

export interface Rewritten extends Pick<Written, 'files' | 'kept' | 'failure'> {
  /** Empty where nothing was written. */
  checkpoints: Checkpoint[];
}

/** Each call rejects with a `FileFailure` where git or the disk fails, and otherwise only where the server does. */
export interface Checkpoints {
  /** Makes the goal's store, and takes its first checkpoint. Null where git is not installed. */
  begin(workspace: Workspace, at: number, signal: AbortSignal): Promise<History | null>;
  /** The checkpoints that lead from the last to the files as they are now. */
  take(workspace: Workspace, history: History, shift: Shift, signal?: AbortSignal): Promise<Attributed>;
  /** The last checkpoint against the start. Like `diff`, it reads only the store. */
  inspect(
    workspace: Workspace,
    history: History,
    signal?: AbortSignal,
  ): Promise<Inspection & { warnings: string[] }>;
  diff(
    workspace: Workspace,
    history: History,
    options: DiffOptions,
    signal?: AbortSignal,
  ): Promise<FileDiff[]>;
  patch(workspace: Workspace, history: History, round?: number): Promise<Patch>;
  /** Both versions of a changed file, masked. Null for one whose lines are not shown. */
  versions(
    workspace: Workspace,
    history: History,
    path: string,
    round?: number,
  ): Promise<FileVersions | null>;
  pictures(workspace: Workspace, history: History, path: string, round?: number): Promise<Pictures | null>;
  /** The person's files and folders that git ignored and now shows, and copies of private files, from the goal's folder. A folder ends in a slash. */
  privatePaths(workspace: Workspace, history: History): Promise<string[]>;
  /** The files now, against the last checkpoint. */
  laterChanges(workspace: Workspace, history: History): Promise<ChangedFile[]>;
  /** Whether the last checkpoint differs from the one with the tree `best` only in what checks leave behind. */
  differsOnlyInOutput(workspace: Workspace, history: History, best: string): Promise<boolean>;
  planUndo(workspace: Workspace, history: History, undo: Undo): Promise<UndoPlan>;
  planDiscard(workspace: Workspace, history: History, best: string): Promise<UndoPlan & { stuck: string[] }>;
  /** `tree`, with the files that no store can bring back as the last checkpoint has them. */
  storable(workspace: Workspace, history: History, tree: string): Promise<string>;
  /** Makes the files of the last checkpoint into those of `target`. Without `undo`, it is a discard. */
  rewrite(
    lease: Lease,
    workspace: Workspace,
    history: History,
    target: string,
    stamp: Stamp & { undo?: Undo },
  ): Promise<Rewritten>;
  /** Takes the goal's marker out of the repository. The next checkpoint of a reopened goal puts it back. */
  unmark(workspace: Workspace, history: History): Promise<void>;
  /** For work that has landed: drops what the repository has too. */
  shrink(workspace: Workspace, history: History): Promise<void>;
  /** For whatever else reads the store, or makes trees in it. */
  open(workspace: Workspace, history: History, signal?: AbortSignal): Store;
  /** Deletes the store. A failure is only logged. */
  release(workspace: Workspace, history: History): Promise<void>;
}

/** What the checkpoints need of the guard. */
export interface Guard {
  foldersNamedIn(protect: string[]): string[];
  watchOf(store: Store, workspace: Workspace, start: string): Promise<Watch>;
  inspect(
    store: Store,
    workspace: Workspace,
    checkpoints: Checkpoint[],
  ): Promise<Inspection & { warnings: string[] }>;
}

interface CheckpointOptions {
  folder: Pick<DataFolder, 'root' | 'path'>;
  log: Log;
  redact: Redact;
  guard: Guard;
}

export function createCheckpoints({ folder, log, redact, guard }: CheckpointOptions): Checkpoints {
  // A store in use keeps its memory, which has the turns at its indexes.
  const inUse = new Map<string, { memory: StoreMemory; users: number }>();
  const memories = new LRUCache<string, StoreMemory>({ max: MAX_REMEMBERED_GOALS });

  function storeOf(workspace: Workspace, info: StoreInfo, signal?: AbortSignal): Store {
    const { goalId } = workspace;
    const memory =
      inUse.get(goalId)?.memory ??
      memories.get(goalId) ??
      new StoreMemory(new NotesFile(folder.path('goals', goalId, 'guard.json')));
    memories.set(goalId, memory);
    return new Store(info, memory, workspace, redact, signal);
  }
  const open: Checkpoints['open'] = (workspace, history, signal) =>
    storeOf(workspace, infoOf(history), signal);

  async function alone<Result>(
    { memory }: Store,
    { goalId }: Workspace,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const use = inUse.get(goalId) ?? { memory, users: 0 };
    inUse.set(goalId, use);
    use.users++;
    return use.memory.inTurn(work).finally(() => --use.users === 0 && inUse.delete(goalId));
  }

  async function snapshotOf(
    store: Store,
    workspace: Workspace,
    { checkpoints }: History,
    also?: string[],
  ): Promise<[Snapshot, Watch]> {
    const [first, last] = [checkpoints[0], checkpoints.at(-1)];
    if (!first || !last) throw new Error('A history begins with its start.');
    const watch = await guard.watchOf(store, workspace, first.tree);
    const take = (): Promise<Snapshot> => takeSnapshot(store, { workspace, watch, last, also });
    if (!store.notes.get().isShrunk) return [await take(), watch];
    const snapshot = await withBorrowedObjects(store, checkpoints, take);
    store.notes.update({ isShrunk: false });
    return [snapshot, watch];
  }

  async function begin(workspace: Workspace, at: number, signal: AbortSignal): Promise<History> {
    const site = {
      localPath: folder.path('goals', workspace.goalId, 'guard'),
      dataFolder: folder.root,
      namedFolders: guard.foldersNamedIn(workspace.protect),
    };
    memories.delete(workspace.goalId);
    const store = storeOf(workspace, await createStore(workspace, site, signal), signal);
    store.notes.reset();
    const last = { tree: await store.git.line(['mktree']) };
    // Nothing is in the store yet, so check scripts are read from the folder.
    const watch = await guard.watchOf(store, workspace, last.tree);
    const { ignored, ...first } = await withBorrowedObjects(store, [], () =>
      takeSnapshot(store, { workspace, watch, last }),
    );
    store.notes.update({ ignored: ignored.map((path) => [path, 'start']) });
    const tree = treeIn('git', first);
    const uncommitted = await diffTrees(store.inRepository, first.head?.commit ?? last.tree, tree);
    const places = [{ top: store.info.top, entries: [...ignored, ...secretsAmong(uncommitted)] }];
    if (workspace.madeFrom) places.push(await privatePlaceAt(store, workspace.madeFrom));
    await notePrivateContent(store, places, first, { commit: first.head?.commit });
    return { store: store.info, checkpoints: [{ ...first, by: 'start', round: 0, at }] };
  }

  async function rewritten(
    store: Store,
    { checkpoints }: History,
    written: Written,
    { undo, ...stamp }: Stamp & { undo?: Undo },
  ): Promise<Checkpoint[]> {
    const { done, snapshot } = written;
    const last = checkpoints.at(-1);
    if (!last || done.length === 0) return [];
    const paths = new Set(done.map(({ path }) => pathOf(path)));
    const inGit = await store.editsBetween(treeIn('git', last), treeIn('git', snapshot));
    const before = await changeIn(store, checkpoints);
    // With an ignore rule, a file that the agent took out of git comes or goes, though it is not written.
    const isAgents = ({ path, after }: Edit): boolean =>
      Boolean(before.git.when(path, after)?.agent ?? before.git.tracks.get(path)?.agent);
    const onDisk = await store.editsBetween(last.tree, snapshot.tree);
    const touched = new Set(onDisk.map(({ path }) => path));
    const gitEdits = inGit.filter(
      (edit) => paths.has(edit.path) || (!touched.has(edit.path) && isAgents(edit)),
    );
    const isAll = done.length === onDisk.length && gitEdits.length === inGit.length;
    const trees = isAll
      ? snapshot
      : treesOf(await store.amend(last.tree, done), await store.amend(treeIn('git', last), gitEdits));
    // What else has changed is left to the next checkpoint, which knows whose it is.
    const place = {
      ...treesOf(trees.tree, treeIn('git', trees)),
      readAt: isAll ? snapshot.readAt : last.readAt,
      head: last.head,
    };
    if (!undo) return [{ ...place, ...stamp, by: 'discard' }];
    const own: Checkpoint = { ...place, ...stamp, by: 'person', undo };
    const after = await changeIn(store, [...checkpoints, own]);
    return [{ ...own, work: { before: before.state, after: after.state } }];
  }

  return {
    open,
    begin: (...args) =>
      begin(...args).catch((error: unknown) => (error instanceof GitMissing ? null : Promise.reject(error))),
    async take(workspace, history, shift, signal) {
      const store = open(workspace, history, signal);
      return alone(store, workspace, async () => {
        const [snapshot, watch] = await snapshotOf(store, workspace, history);
        return attribute(store, history.checkpoints, snapshot, shift, watch);
      });
    },
    inspect: async (workspace, history, signal) =>
      guard.inspect(open(workspace, history, signal), workspace, history.checkpoints),
    async diff(workspace, history, options, signal) {
      const store = open(workspace, history, signal);
      const change = await changeOf(store, history.checkpoints, options.round);
      return change ? fileDiffs(store, change, options) : [];
    },
    async patch(workspace, history, round) {
      const store = open(workspace, history);
      const change = await changeOf(store, history.checkpoints, round);
      return change ? patchOf(store, change) : NO_PATCH;
    },
    async versions(workspace, history, path, round) {
      const store = open(workspace, history);
      const change = await changeOf(store, history.checkpoints, round);
      return change && versionsOf(store, change, path);
    },
    async pictures(workspace, history, path, round) {
      const store = open(workspace, history);
      const change = await changeOf(store, history.checkpoints, round);
      return change && picturesOf(store, change, path);
    },
    async privatePaths(workspace, history) {
      const [store, last] = [open(workspace, history), history.checkpoints.at(-1)];
      const copies =
        (await changeOf(store, history.checkpoints))?.listed.filter(({ copyOf }) => copyOf) ?? [];
      return [...(last ? await unignoredIn(store, last) : []), ...copies.map(({ path }) => path)].map(
        (entry) => fromFolder(store.info.prefix, entry).replace(/\/?$/, entry.endsWith('/') ? '/' : ''),
      );
    },
    async laterChanges(workspace, history) {
      const store = open(workspace, history);
      const [{ tree }] = await alone(store, workspace, () => snapshotOf(store, workspace, history));
      return filesOf(store, await store.editsBetween(history.checkpoints.at(-1)?.tree ?? tree, tree));
    },
    differsOnlyInOutput: async (workspace, history, best) =>
      differsOnlyInOutput(open(workspace, history), history.checkpoints, best),
    planUndo: async (workspace, history, undo) =>
      planUndo(open(workspace, history), history.checkpoints, undo, workspace.isWorktree),
    planDiscard: async (workspace, history, best) =>
      planDiscard(open(workspace, history), history.checkpoints, best),
    async storable(workspace, history, tree) {
      const [store, now] = [open(workspace, history), history.checkpoints.at(-1)?.tree ?? tree];
      const edits = await store.editsBetween(now, tree);
      return store.amend(
        now,
        edits.filter(({ path, before, after }) => !isBeyondReach(path, before, after)),
      );
    },
    async rewrite(lease, workspace, history, target, stamp) {
      const store = open(workspace, history);
      return alone(store, workspace, async () => {
        const written = await writeFiles(lease, store, {
          before: history.checkpoints.at(-1)?.tree ?? target,
          target,
          goalId: workspace.goalId,
          startedAt: history.checkpoints[0]?.readAt ?? 0,
          takeSnapshot: async (also) => (await snapshotOf(store, workspace, history, also))[0],
        });
        const { files, kept, failure } = written;
        return { files, kept, failure, checkpoints: await rewritten(store, history, written, stamp) };
      });
    },
    async unmark(workspace, history) {
      const store = open(workspace, history);
      await alone(store, workspace, async () => {
        store.notes.update({ isMarked: false });
        if (store.info.repository) await store.files.remove([markerOf(store, workspace.goalId)]);
      });
    },
    async shrink(workspace, history) {
      const store = open(workspace, history);
      await alone(store, workspace, () => shrink(store, history.checkpoints));
    },
    async release(workspace, history) {
      try {
        const store = open(workspace, history);
        const marker = store.info.repository ? [markerOf(store, workspace.goalId)] : [];
        await alone(store, workspace, () => store.files.remove([...marker, store.info.path]));
      } catch (error) {
        if (!(error instanceof FileFailure)) throw error;
        log.warn(`The checkpoints of goal ${workspace.goalId} could not be deleted: ${error.message}`);
      } finally {
        memories.delete(workspace.goalId);
      }
    },
  };
}
