import { FileFailure, signatureOf } from '../../system/file-system/api';
import { foldersAbove } from '../../system/file-system/names';
import { digest } from './entries';
import { isGenerated } from './limits';
import type { Store } from './store';

/** The ignored files and folders that checks alone have written. No checkpoint holds them, so signatures tell. */

const MAX_FILES = 100_000;

/** Those that are still as a check left them. */
export async function checkOutputIn(store: Store): Promise<Map<string, string>> {
  const noted = new Map(store.notes.get().checkOutput);
  const now = await signaturesOf(store, [...noted.keys()]);
  return new Map([...now].filter(([entry, signature]) => noted.get(entry) === signature));
}

/** What anybody else has written to is no check's output any more, whatever a check does to it later. */
export async function dropTouchedOutput(store: Store): Promise<void> {
  store.notes.update({ checkOutput: [...(await checkOutputIn(store))] });
}

/** For checks that have just ended. `earlier` is all that was ignored when they began. */
export async function noteCheckOutput(store: Store, earlier: Set<string>): Promise<void> {
  const { ignored, checkOutput } = store.notes.get();
  const made = ignored.filter(([entry, by]) => by === 'check' && !earlier.has(entry) && !isGenerated(entry));
  const entries = [...checkOutput, ...made].map(([entry]) => entry);
  store.notes.update({ checkOutput: [...(await signaturesOf(store, entries))] });
}

async function signaturesOf(store: Store, entries: string[]): Promise<Map<string, string>> {
  if (entries.length === 0) return new Map();
  const files = await filesIn(store, entries);
  if (!files) return new Map();
  const stats = await store.files.stat(files.sort());
  const signatures = new Map(entries.map((entry) => [entry, '']));
  for (const [at, file] of files.entries()) {
    const path = file.slice(store.info.top.length + 1);
    for (const entry of [path, ...foldersAbove(path)]) {
      const soFar = signatures.get(entry);
      if (soFar !== undefined) signatures.set(entry, digest(soFar, path, signatureOf(stats[at])));
    }
  }
  return signatures;
}

/** Null where not all can be listed. That only keeps a worktree, and must not cost a checkpoint. */
async function filesIn(store: Store, entries: string[]): Promise<string[] | null> {
  const paths = entries.map(store.full);
  const stats = await store.files.stat(paths);
  // On a server, each path that is walked costs a call.
  const folders = paths.filter((_, at) => stats[at]?.kind === 'folder');
  try {
    const inside = await store.files.walk(folders, { skip: [], links: 'list', most: MAX_FILES });
    return inside.length > MAX_FILES
      ? null
      : inside.concat(paths.filter((_, at) => stats[at]?.kind !== 'folder'));
  } catch (error) {
    if (error instanceof FileFailure) return null;
    throw error;
  }
}
