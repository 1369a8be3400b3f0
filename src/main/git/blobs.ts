import { randomUUID } from 'node:crypto';
import { fileSystemOf } from '../system/file-system';
import { quotedAsByGit } from './paths';
import type { Git } from './runner';
import { isPlainFile, isSame, type Edit, type Entry } from './trees';

const asLines = (items: string[]): string => items.map((item) => `${item}\n`).join('');

/** By id or by `tree:path`. Null for what is no file. */
export async function readBlobs(git: Git, names: string[]): Promise<(Buffer | null)[]> {
  if (names.length === 0) return [];
  const { stdout } = await git.run(['cat-file', '--batch'], { input: asLines(names) });
  let at = 0;
  return names.map(() => {
    const start = stdout.indexOf('\n', at) + 1;
    const [, kind, size] = /^\w+ (\w+) (\d+)\n$/.exec(stdout.toString('latin1', at, start)) ?? [];
    at = size ? start + Number(size) + 1 : start;
    return kind === 'blob' ? stdout.subarray(start, at - 1) : null;
  });
}

/** In bytes, by id. Those that are missing are left out. */
export async function sizesOf(git: Git, ids: string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const printed = await git.text(
    ['cat-file', '--batch-check=%(objectname) %(objectsize)', '--buffer'],
    asLines(ids),
  );
  return new Map([...printed.matchAll(/^(\w+) (\d+)$/gm)].map(([, id = '', size]) => [id, Number(size)]));
}

export const writeBlob = (git: Git, bytes: Buffer): Promise<string> =>
  git.line(['hash-object', '-w', '--no-filters', '--stdin'], bytes);

export async function hashFiles(git: Git, paths: string[], flags: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  return git.lines(['hash-object', ...flags, '--stdin-paths'], asLines(paths.map(quotedAsByGit)));
}

/** Copies objects from all that `git` can read into another object folder, as one pack. */
export async function copyObjects(
  git: Git,
  ids: string[],
  objects: string,
  flags: string[] = [],
): Promise<void> {
  if (ids.length > 0)
    await git.run(['pack-objects', '-q', ...flags, `${objects}/pack/pack`], { input: asLines(ids) });
}

/** The ids of what `revisions` reach, where `^` excludes. */
export const objectsIn = (git: Git, revisions: string[], flags: string[] = []): Promise<string[]> =>
  git.lines(
    ['rev-list', '--objects', '--no-object-names', '--missing=allow-any', ...flags, '--stdin'],
    asLines(revisions),
  );

export interface Versions {
  base: Entry | null;
  ours: Entry | null;
  theirs: Entry | null;
}

/** One file merged by three ways. Undefined for a conflict, unless a side is `favoured`. */
export async function mergeVersions(
  git: Git,
  scratch: string,
  versions: Versions,
  favoured?: 'ours' | 'theirs',
): Promise<Entry | null | undefined> {
  const { base, ours, theirs } = versions;
  if (isSame(base, ours)) return theirs;
  if (isSame(base, theirs) || isSame(ours, theirs)) return ours;
  const otherwise = favoured && versions[favoured];
  if (!isPlainFile(base) || !isPlainFile(ours) || !isPlainFile(theirs)) return otherwise;
  const mode = base.mode === ours.mode ? theirs.mode : ours.mode;
  if (base.id === ours.id || base.id === theirs.id)
    return { mode, id: base.id === ours.id ? theirs.id : ours.id };

  const files = fileSystemOf(git.machine);
  const blobs = await readBlobs(git, [ours.id, base.id, theirs.id]);
  if (blobs.includes(null)) return otherwise;
  const stem = `${scratch}/merge-${randomUUID()}`;
  const paths = blobs.map((_, index) => `${stem}-${index}`);
  try {
    await Promise.all(paths.map((path, index) => files.write(path, blobs[index] ?? Buffer.of())));
    // It exits with the number of conflicts, and with 255 for a binary file.
    const args = ['merge-file', '-p', '-q', ...(favoured ? [`--${favoured}`] : []), ...paths];
    const { exitCode, stdout } = await git.run(args, { answers: 'any' });
    return exitCode === 0 ? { mode, id: await writeBlob(git, stdout) } : otherwise;
  } finally {
    await files.remove(paths);
  }
}

/** Whether merging the change into that version would leave it as it is. */
export async function hasChange(
  git: Git,
  scratch: string,
  ours: Entry | null,
  { before: base, after: theirs }: Pick<Edit, 'before' | 'after'>,
): Promise<boolean> {
  const merged = await mergeVersions(git, scratch, { base, ours, theirs });
  return merged !== undefined && isSame(merged, ours);
}
