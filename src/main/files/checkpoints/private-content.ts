import { posix } from 'node:path';
import { isSecretFile } from '../../../shared/secret-files';
import { objectsIn } from '../../git/blobs';
import { quotedAsByGit } from '../../git/paths';
import { Git } from '../../git/runner';
import type { Edit, Entry } from '../../git/trees';
import { isGenerated, MAX_FILE_BYTES } from './limits';
import type { Snapshot } from './snapshot';
import type { Store } from './store';

/** Knows the person's private files by their content, since a copy or a move leaves the name and the ignore rule behind. */

/** Shorter files are alike by chance. */
const MIN_BYTES = 10;
const MAX_BYTES_IN_ALL = 50 * 2 ** 20;
const MAX_FILES = 1000;
/** A folder with more was installed, and has boilerplate such as licences. */
const MAX_FILES_IN_FOLDER = 200;
const MAX_FOLDERS = 50;
const MAX_COMMITS = 500;

/** Files and folders of one checkout. A folder ends in a slash. */
export interface PrivatePlace {
  top: string;
  entries: string[];
}

/** What was there before these files were written. */
interface Earlier {
  tree?: string;
  commit?: string | null;
}

interface PrivateFile {
  path: string;
  full: string;
  changedAt: number;
}

/** The private file that had this content, if any had. */
export const privateOriginalOf = ({ notes }: Store, version?: Pick<Entry, 'id'> | null): string | undefined =>
  version ? notes.get().privateContent[version.id] : undefined;

export const secretsAmong = (edits: Edit[]): string[] =>
  edits.flatMap(({ path, after }) => (after && isSecretFile(path) ? path : []));

/** They stay private when the agent edits them. Any other ignored file may be a build's, and is simply written over. */
export const knownSecretFiles = ({ notes }: Store): string[] =>
  Object.values(notes.get().privateContent).filter(isSecretFile);

/** An agent whose worktree lacks such a file can fetch it from the person's checkout. */
export async function privatePlaceAt({ machine, git, files }: Store, top: string): Promise<PrivatePlace> {
  if (!(await files.stat([`${top}/.git`]))[0]) return { top, entries: [] };
  const there = new Git(machine, { ...git.place, cwd: top, env: {}, config: [] });
  const list = (...flags: string[]): Promise<string[]> =>
    there.fields(['ls-files', '-z', '--others', '--exclude-standard', ...flags]);
  const [ignored, untracked] = await Promise.all([list('--ignored', '--directory'), list()]);
  return { top, entries: [...ignored, ...untracked.filter(isSecretFile)] };
}

/** Notes the ids, and never the bytes, of the files in `places` that have changed since the last call. */
export async function notePrivateContent(
  store: Store,
  places: PrivatePlace[],
  { tree, readAt }: Pick<Snapshot, 'tree' | 'readAt'>,
  earlier: Earlier,
): Promise<void> {
  const { privateContent } = store.notes.get();
  const files = await changedFilesIn(store, places);
  const found = await byContent(store, files);
  for (const id of found.keys()) if (id in privateContent) found.delete(id);
  if (found.size > 0) for (const id of await openAmong(store, found, files, tree, earlier)) found.delete(id);
  const added = Object.fromEntries([...found].map(([id, { path }]) => [id, path]));
  store.notes.update({ privateContent: { ...privateContent, ...added }, privateReadAt: readAt });
}

/**
 * An ignored file is often the copy, as of a template or of a build's source. So content is open where a recent commit
 * or an ordinary file has it. With the name of a secret, it has to have been there first.
 */
async function openAmong(
  store: Store,
  found: Map<string, PrivateFile>,
  files: PrivateFile[],
  tree: string,
  earlier: Earlier,
): Promise<string[]> {
  const git = store.inRepository;
  const isPrivate = new Set(files.map(({ path }) => path));
  const alikeIn = async (one: string): Promise<{ path: string; id: string }[]> =>
    [...(await store.list(one))].flatMap(([path, { id }]) =>
      found.has(id) && !isPrivate.has(path) ? { path, id } : [],
    );
  const committed = async (revisions: string[], ...flags: string[]): Promise<string[]> =>
    (await objectsIn(git, revisions, [`--max-count=${MAX_COMMITS}`, '--ignore-missing', ...flags])).filter(
      (id) => found.has(id),
    );
  const isSecret = (id: string): boolean => isSecretFile(found.get(id)?.path ?? '');

  const alike = await alikeIn(tree);
  const stats = await store.files.stat(alike.map(({ path }) => store.full(path)));
  const sources = alike.filter(
    ({ id }, at) => !isSecret(id) || (stats[at]?.changedAt ?? Infinity) < (found.get(id)?.changedAt ?? 0),
  );
  const open = [...sources, ...(earlier.tree ? await alikeIn(earlier.tree) : [])].map(({ id }) => id);
  if (!earlier.commit) return open;
  const onBranches = await committed([], '--exclude=goal/*', '--branches', '--remotes');
  return [...open, ...(await committed([earlier.commit])), ...onBranches.filter((id) => !isSecret(id))];
}

/** Within the limits, where those with the name of a secret come first. */
async function changedFilesIn(store: Store, places: PrivatePlace[]): Promise<PrivateFile[]> {
  const listed = (await Promise.all(places.map((place) => filesIn(store, place))))
    .flat()
    .filter(({ path }) => !/(^|\/)\.git(ignore|keep|attributes)$/.test(path))
    .map((file) => ({ file, rank: Number(!isSecretFile(file.path)) }))
    .toSorted((a, b) => a.rank - b.rank)
    .slice(0, MAX_FILES)
    .map(({ file }) => file);
  const stats = await store.files.stat(
    listed.map(({ full }) => full),
    { follow: true },
  );
  const { privateReadAt } = store.notes.get();
  let room = MAX_BYTES_IN_ALL;
  return listed.flatMap((file, at) => {
    const { kind, size = 0, changedAt = 0 } = stats[at] ?? {};
    const fits = size >= MIN_BYTES && size <= Math.min(MAX_FILE_BYTES, room);
    if (kind !== 'file' || !fits || changedAt <= privateReadAt) return [];
    room -= size;
    return { ...file, changedAt };
  });
}

async function filesIn(
  store: Store,
  { top, entries }: PrivatePlace,
): Promise<Omit<PrivateFile, 'changedAt'>[]> {
  const all = [...new Set(entries)];
  const folders = all.filter((entry) => entry.endsWith('/') && !isGenerated(entry)).slice(0, MAX_FOLDERS);
  const options = { skip: [], links: 'list' as const, most: MAX_FILES_IN_FOLDER };
  const paths = all.filter((entry) => !entry.endsWith('/'));
  for (const folder of folders) {
    const full = posix.join(top, folder.slice(0, -1));
    const inside = await store.files.walk([full], options);
    if (inside.length <= MAX_FILES_IN_FOLDER)
      paths.push(...inside.map((path) => folder + path.slice(full.length + 1)));
  }
  return paths.map((path) => ({ path, full: posix.join(top, path) }));
}

async function byContent({ onDisk }: Store, files: PrivateFile[]): Promise<Map<string, PrivateFile>> {
  const found = new Map<string, PrivateFile>();
  // Git stops at a file that has gone meanwhile.
  for (let next = 0; next < files.length; next++) {
    const input = files.slice(next).map(({ full }) => `${quotedAsByGit(full)}\n`);
    const { stdout } = await onDisk.run(['hash-object', '--no-filters', '--stdin-paths'], {
      input: input.join(''),
      answers: [128],
    });
    for (const id of stdout.toString().match(/\w+/g) ?? []) {
      const file = files[next++];
      if (file && !found.has(id)) found.set(id, file);
    }
  }
  return found;
}
