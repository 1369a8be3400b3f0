import { posix } from 'node:path';
import { hashFiles } from '../../git/blobs';
import type { Git } from '../../git/runner';
import { listTree } from '../../git/trees';
import { fileSystemOf } from '../../system/file-system';
import type { Job } from '../api';
import type { Checkpoints } from '../checkpoints';
import { stagingOf } from '../checkpoints/create';
import { workspaceOf } from '../workspace';

/**
 * Where a removed worktree was, a kill may have left one half made, and the person may have saved files since.
 * These are the files there that no remaking wrote: neither `start`, the last checkpoint nor the checkout has them.
 */
export async function strayFiles(
  checkpoints: Checkpoints,
  checkout: Git,
  { goal, access }: Job,
  place: string,
  start: string,
): Promise<string[]> {
  const files = fileSystemOf(checkout.machine);
  const skip = ['.git', posix.basename(stagingOf('', goal.id))];
  const found = await files.walk([place], { skip, links: 'list', most: Infinity });
  if (found.length === 0) return [];
  const there = checkout.with({ cwd: place });

  const { history } = goal.files;
  const last = history?.checkpoints.at(-1);
  const trees = [await listTree(checkout, start)];
  if (history && last) trees.push(await checkpoints.open(workspaceOf(goal, access), history).list(last.tree));
  const written = new Set(trees.flatMap((tree) => [...tree.values()].map(({ id }) => id)));

  const paths = found.map((path) => path.slice(place.length + 1)).sort();
  const unknown = [...(await idsOf(there, paths, ['--no-filters']))].filter(([, id]) => !written.has(id));
  const doubtful = unknown.map(([path]) => path);
  const [copied, cleaned] = [
    await idsOf(checkout, doubtful, ['--no-filters']),
    await idsOf(there, doubtful, []),
  ];
  return unknown
    .filter(([path, id]) => id !== copied.get(path) && !written.has(cleaned.get(path) ?? ''))
    .map(([path]) => path);
}

/** Of those that are files, and hold something. */
async function idsOf(git: Git, paths: string[], flags: string[]): Promise<Map<string, string>> {
  const stats = await fileSystemOf(git.machine).stat(paths.map((path) => `${git.place.cwd}/${path}`));
  const plain = paths.filter((_, at) => stats[at]?.kind === 'file' && stats[at].size > 0);
  const ids = await hashFiles(git, plain, flags);
  return new Map(plain.map((path, at) => [path, ids[at] ?? '']));
}
