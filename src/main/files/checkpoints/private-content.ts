import { isSecretFile } from '../../../shared/secret-files';
import { quotedAsByGit } from '../../git/paths';
import type { Edit, Entry } from '../../git/trees';
import { isGenerated } from './limits';
import type { Store } from './store';

/** Knows the person's private files by their content, since a copy or a move leaves the name and the ignore rule behind. */

/** Shorter files are alike by chance. */
const MIN_BYTES = 10;
const MAX_BYTES = 100_000;
const MAX_FILES = 1000;
/** A folder with more was installed, and has boilerplate such as licences. */
const MAX_FILES_IN_FOLDER = 200;
const MAX_FOLDERS = 50;

/** The private file that had this content, if any had. */
export const privateOriginalOf = ({ notes }: Store, version?: Pick<Entry, 'id'> | null): string | undefined =>
  version ? notes.get().privateContent[version.id] : undefined;

export const secretsAmong = (edits: Edit[]): string[] =>
  edits.flatMap(({ path, after }) => (after && isSecretFile(path) ? path : []));

export const knownPrivateFiles = ({ notes }: Store): string[] => Object.values(notes.get().privateContent);

/**
 * Notes the ids, and never the bytes, of the files among `entries` that have changed since the last call. A folder ends in
 * a slash. What `openTree` holds under an ordinary name, as it does a template that was never filled in, is not private.
 */
export async function notePrivateContent(
  store: Store,
  entries: string[],
  readAt: number,
  openTree: string,
): Promise<void> {
  const { privateContent, privateReadAt } = store.notes.get();
  const paths = await filesAmong(store, entries);
  const stats = await store.files.stat(paths.map(store.full));
  const changed = paths.filter((_, at) => {
    const { kind, size = 0, changedAt = 0 } = stats[at] ?? {};
    return kind === 'file' && size >= MIN_BYTES && size <= MAX_BYTES && changedAt > privateReadAt;
  });
  const found = await pathsByContent(store, changed);
  for (const id of found.keys()) if (id in privateContent) found.delete(id);
  const isPrivate = new Set(paths);
  for (const [path, { id }] of found.size > 0 ? await store.list(openTree) : [])
    if (!isPrivate.has(path)) found.delete(id);
  store.notes.update({
    privateContent: { ...privateContent, ...Object.fromEntries(found) },
    privateReadAt: readAt,
  });
}

/** Those with the name of a secret come first. */
async function filesAmong(store: Store, entries: string[]): Promise<string[]> {
  const kept = [...new Set(entries)].filter((entry) => !isGenerated(entry));
  const folders = kept.filter((entry) => entry.endsWith('/')).slice(0, MAX_FOLDERS);
  const options = { skip: [], links: 'list' as const, most: MAX_FILES_IN_FOLDER };
  const paths = kept.filter((entry) => !entry.endsWith('/'));
  for (const folder of folders) {
    const inside = await store.files.walk([store.full(folder)], options);
    if (inside.length <= MAX_FILES_IN_FOLDER)
      paths.push(...inside.map((path) => folder + path.slice(store.full(folder).length + 1)));
  }
  return [...paths.filter(isSecretFile), ...paths.filter((path) => !isSecretFile(path))].slice(0, MAX_FILES);
}

async function pathsByContent({ onDisk }: Store, paths: string[]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  // Git stops at a file that has gone meanwhile.
  for (let next = 0; next < paths.length; next++) {
    const input = paths.slice(next).map((path) => `${quotedAsByGit(path)}\n`);
    const { stdout } = await onDisk.run(['hash-object', '--no-filters', '--stdin-paths'], {
      input: input.join(''),
      answers: [128],
    });
    for (const id of stdout.toString().match(/\w+/g) ?? []) found.set(id, paths[next++] ?? '');
  }
  return found;
}
