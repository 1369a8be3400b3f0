import type { Checkpoint } from '../../../shared/checkpoint';
import { isSecretFile } from '../../../shared/secret-files';
import { isSame, type Edit, type Entry, type Placed } from '../../git/trees';
import { treeIn } from '../checkpoints/store';
import { originalOf } from './private-files';
import type { Source } from './source';

/**
 * The paths of those versions that were staged while the agent had the files, each with the file as that turn left it.
 * No checkpoint sees one that is changed again within the turn, but git dates its object, and again whenever it would
 * write the same, as for a stash. One that git has packed since is not among them.
 */
export async function stagedInTurns(
  { store, checkpoints }: Source,
  staged: Placed[],
): Promise<Map<string, Entry | null>> {
  const objects = store.info.repository?.objects;
  const versions = staged.flatMap(({ path, after }) => (after ? { path, id: after.id } : []));
  const stats = await store.files.stat(
    versions.map(({ id }) => `${objects}/${id.slice(0, 2)}/${id.slice(2)}`),
  );
  const byTurn = new Map<Checkpoint, string[]>();
  for (const [at, { path }] of versions.entries()) {
    const turn = turnAt(checkpoints, stats[at]?.bornAt) && turnAt(checkpoints, stats[at]?.modifiedAt);
    if (turn && !byTurn.get(turn)?.push(path)) byTurn.set(turn, [path]);
  }
  const drafts = new Map<string, Entry | null>();
  for (const [turn, paths] of byTurn) {
    const left = await store.list(treeIn('git', turn), paths);
    for (const path of paths) drafts.set(path, left.get(path) ?? null);
  }
  return drafts;
}

/**
 * What takes the agent's staging of left-out files back, or the person's next commit would hold them. It loses
 * nothing: each version is the agent's alone, and is on the disk.
 */
export async function unstagingOf(source: Source, staged: Edit[], leftOut: string[]): Promise<Placed[]> {
  const { store, change, now } = source;
  const isLeftOut = new Set(leftOut);
  const isOrdinary = (path: string): boolean =>
    !isSecretFile(path) && !originalOf(source, path, change.git.tracks.get(path)?.now ?? null);
  // Nothing dates a staged deletion, so it stays, and with it the work that makes up for that file.
  if (staged.some(({ path, after }) => !after && isLeftOut.has(path)))
    for (const path of leftOut) if (isOrdinary(path)) isLeftOut.delete(path);
  for (const { path, from } of change.git.changes) if (from && isOrdinary(path)) isLeftOut.delete(path);
  const agents = staged.filter(({ path, before, after }) => {
    const known = isLeftOut.has(path) ? change.git.when(path, after) : null;
    return known?.agent && !known.isUnsure && isSame(known.base, before);
  });
  const [inTurns, onDisk] = await Promise.all([
    stagedInTurns(source, agents),
    store.list(
      treeIn('git', now),
      agents.map(({ path }) => path),
    ),
  ]);
  return agents.flatMap(({ path, before, after }) =>
    inTurns.has(path) && isSame(onDisk.get(path), after) ? { path, after: before } : [],
  );
}

/** The agent's checkpoint, if it had the files at that time. One reading can make several checkpoints. */
function turnAt(checkpoints: Checkpoint[], time = Infinity): Checkpoint | undefined {
  const next = checkpoints.find(({ readAt = 0 }) => readAt >= time);
  return checkpoints.find(
    ({ by, readAt, personsUntil = 0 }) =>
      next && by === 'agent' && readAt === next.readAt && time > personsUntil,
  );
}
