import type { Checkpoints } from '../../src/main/files/checkpoints';
import type { Checkpoint, Undo } from '../../src/shared/checkpoint';
import { Refusal } from '../../src/shared/errors';
import type { DiskWork } from './disk-work';
import type { World } from './world';

const filesBetween = (from: string, to: string) =>
  from === to ? [] : [{ path: 'code', change: 'modified' as const }];

function targetOf(checkpoints: Checkpoint[], undo: Undo) {
  if (undo.kind === 'undo') return checkpoints[checkpoints.findLastIndex((one) => one.undo) - 1];
  const last = undo.kind === 'revert' ? undo.round - 1 : undo.round;
  return checkpoints.findLast(({ round }) => round <= last);
}

/** A tree is the whole state of a project, so no store is needed. */
export function fakeCheckpoints({ projects }: World, work: DiskWork): Partial<Checkpoints> {
  const treeOf = async (goalId: string, signal?: AbortSignal) => {
    await work.takeTime(signal);
    return projects.get(goalId)!.tree;
  };
  return {
    begin: async ({ goalId }, at, signal) => ({
      store: { repository: true },
      checkpoints: [{ tree: await treeOf(goalId, signal), by: 'start', round: 0, at }],
    }),
    async take({ goalId }, { checkpoints }, { by, round, at }, signal) {
      const tree = await treeOf(goalId, signal);
      return {
        checkpoints: tree === checkpoints.at(-1)!.tree ? [] : [{ tree, by, round, at }],
        switchedTo: null,
      };
    },
    async inspect({ accepted }, { checkpoints }, signal) {
      const { tree: state, undo } = checkpoints.at(-1)!;
      if (undo && !signal) work.mayFail();
      const finding = { id: 'spec', kind: 'protected' as const, path: 'spec', detail: '', vetoes: true };
      const findings = state.includes('tampered')
        ? [{ ...finding, accepted: accepted.includes('spec') }]
        : [];
      return { state, changedFiles: [], changedCount: 0, findings, note: null, warnings: [] };
    },
    diff: async () => [],
    async planUndo(_workspace, { checkpoints }, undo) {
      await work.takeTime();
      work.mayFail();
      const tree = targetOf(checkpoints, undo)?.tree;
      if (!tree) throw new Refusal('not-found', 'There is nothing to undo.');
      return {
        tree,
        files: filesBetween(checkpoints.at(-1)!.tree, tree),
        edited: [],
        conflicts: [],
        kept: [],
      };
    },
    async planDiscard(_workspace, { checkpoints }, best) {
      await work.takeTime();
      work.mayDrop();
      // What a revert or a restore left is the person's choice.
      return {
        tree: checkpoints.findLast(({ tree, undo }) => tree === best || undo)!.tree,
        stuck: [],
        conflicts: [],
      };
    },
    differsOnlyInOutput: async () => false,
    async rewrite(lease, { goalId, directory }, { checkpoints }, tree, stamp) {
      lease.require(directory);
      const before = checkpoints.at(-1)!.tree;
      const changes = projects.get(goalId)!.changesTo(tree);
      await work.write(stamp.undo ? 'undo' : 'discard', goalId, directory, changes);
      work.mayDrop();
      const author = stamp.undo ? { by: 'person', work: { before, after: tree } } : { by: 'discard' };
      const added = before === tree ? [] : [{ tree, ...stamp, ...author }];
      return { files: filesBetween(before, tree), kept: [], failure: null, checkpoints: added };
    },
    unmark: async () => {},
    shrink: () => work.takeTime(),
    release: async () => {},
  };
}
