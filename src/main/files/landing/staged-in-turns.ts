import type { Checkpoint } from '../../../shared/checkpoint';
import type { Placed } from '../../git/trees';
import type { Source } from './source';

/**
 * The paths of those versions that were staged while the agent had the files. No checkpoint sees one that is changed
 * again within the turn, but git dates its object. One that git has packed since is not among them.
 */
export async function stagedInTurns({ store, checkpoints }: Source, staged: Placed[]): Promise<Set<string>> {
  const objects = store.info.repository?.objects;
  const versions = staged.flatMap(({ path, after }) => (after ? { path, id: after.id } : []));
  const stats = await store.files.stat(
    versions.map(({ id }) => `${objects}/${id.slice(0, 2)}/${id.slice(2)}`),
  );
  return new Set(
    versions.flatMap(({ path }, at) => (isInTurn(checkpoints, stats[at]?.modifiedAt) ? path : [])),
  );
}

/** Whether the files were next read from the agent's hands. One reading can make several checkpoints. */
function isInTurn(checkpoints: Checkpoint[], time = Infinity): boolean {
  const next = checkpoints.find(({ readAt = 0 }) => readAt >= time);
  return next !== undefined && checkpoints.some(({ by, readAt }) => by === 'agent' && readAt === next.readAt);
}
