import { messageOf } from '../../../shared/errors';
import type { DataFolder } from '../../storage/data-folder';
import type { FileSystem } from '../../system/file-system/api';
import { localFileSystem } from '../../system/file-system/local';
import type { Log } from '../../system/log';
import type { Store } from '../checkpoints/store';

/** A goal's trials have one folder in its store. That goes when the goal lands or is deleted, or when it lies unused. */

export const UNUSED_MS = 3 * 24 * 3_600_000;

export const trialHomeOf = ({ info }: Store): string => `${info.path}/trial`;

/** The copy of the checkout. */
export const trialRootIn = (home: string, goalId: string): string => `${home}/trial-${goalId}`;

export const passMarkIn = (home: string): string => `${home}/passed`;

/** Resolves to its real path. */
export async function openTrialFolder(store: Store, goalId: string): Promise<string> {
  const [{ files, info }, home] = [store, trialHomeOf(store)];
  await files.write(`${home}/used`, Buffer.from(goalId));
  await files.remove([passMarkIn(home)]);
  await sweep(files, info.path, goalId);
  return (await files.realPaths([home]))[0] ?? home;
}

export async function sweepLocalTrials(folder: Pick<DataFolder, 'path'>, log: Log): Promise<void> {
  await sweep(localFileSystem, folder.path('goals', 'any', 'guard').replaceAll('\\', '/'), 'any').catch(
    (error: unknown) => log.warn(`Unused trials could not be deleted: ${messageOf(error)}`),
  );
}

/** The stores of one machine differ only in the goal's id, so the path of one leads to them all. */
async function sweep(files: FileSystem, store: string, goalId: string): Promise<void> {
  const at = store.lastIndexOf(`/${goalId}`);
  const [before, after] = [store.slice(0, at), store.slice(at + 1 + goalId.length)];
  const homes = (await files.names(before)).map((id) => `${before}/${id}${after}/trial`);
  const [now, marks] = await Promise.all([files.now(), files.stat(homes.map((home) => `${home}/used`))]);
  const unused = homes.filter((_, index) => now - (marks[index]?.modifiedAt ?? now) > UNUSED_MS);
  // A rename is quick, so a trial that begins meanwhile gets a new folder. A kill may have left an old one.
  const removeOld = (from: string[]): Promise<void> => files.remove(from.map((home) => `${home}-old`));
  await removeOld(homes);
  await files.move(unused.map((from) => ({ from, to: `${from}-old`, bits: null })));
  await removeOld(unused);
}
