import { listPaths } from '../../../shared/undo';
import { workspaceOf } from '../../files/workspace';
import { blindShift, withCheckpoints } from '../../goals/files/checkpoints';
import { leaseHolder } from '../../goals/files/lease';
import type { OperationOf } from '../../goals/files/operation';
import { cannotMeasure } from '../../goals/metric/best';
import { hasOpenTry, lastTreeOf, withMeasured } from '../../goals/metric/standing';
import { abandonTry, afterDiscard } from '../../goals/metric/tries';
import { withWarnings, type GoalRecord } from '../../goals/record/record';
import { dueOf, enter, withAftermath } from '../../goals/record/transitions';
import type { FileAccess } from '../../opencode/link';
import type { Look } from '../look';
import { queueOf } from '../queue';
import { jobOf, withFilesNow, type StepResult } from './step';

/** Takes what the agent has changed since a metric's best state out of the files, and leaves all else. */

export async function discardStep(
  look: Look,
  access: FileAccess,
  operation: OperationOf<'discarding'>,
): StepResult {
  const { checkpoints } = look.parts.prover;
  const target = operation.target ?? (await plan(look, access));
  if (target === null) return {};
  const { goal, lease } = jobOf(look, access);
  const { history } = goal.files;
  if (!history || !goal.measured) throw new Error('Only a measured goal has a try to discard.');
  const workspace = workspaceOf(goal, access);
  const stamp = { round: goal.progress.rounds, at: look.parts.clock.now() };
  const [written, { stuck, conflicts }] = [
    await checkpoints.rewrite(lease, workspace, history, target, stamp),
    await checkpoints.planDiscard(workspace, history, goal.measured.best.tree),
  ];
  if (written.failure?.isDiskFull) throw written.failure;
  const discarded = withCheckpoints(goal, written.checkpoints);
  const { best } = goal.measured;
  const isAsBest = await checkpoints.differsOnlyInOutput(
    workspace,
    discarded.files.history ?? history,
    best.tree,
  );
  const tree = isAsBest ? (lastTreeOf(discarded) ?? best.tree) : best.tree;
  const done = withMeasured(withCheckpoints(look.goal, written.checkpoints), { best: { ...best, tree } });
  const why =
    written.failure?.message ??
    ((conflicts.length > 0 && `Work that may be yours is in the way, in ${listPaths(conflicts)}`) ||
      (stuck.length > 0 && `No checkpoint holds ${listPaths(stuck)}, being over 20 MB or behind a link`));
  if (why) endFailedDiscard(look, why, done);
  else look.commit(afterDiscard(withWarnings(done, 'restore', [])));
  return {};
}

/** Resolves to the tree that the files are to become, or to null where they stay for now. */
async function plan(look: Look, access: FileAccess): Promise<string | null> {
  const { goal, parts } = look;
  // A judged try has its checkpoint, so whatever has changed since is the person's.
  const found = await withFilesNow(
    look,
    access,
    hasOpenTry(goal) ? blindShift(goal) : { by: 'person', writes: null },
  );
  const decided = hasOpenTry(found) ? abandonTry(found) : found;
  if (!decided?.files.history || !decided.measured) {
    look.commit(afterDiscard(withMeasured(found, { decidedThrough: found.progress.rounds })));
    return null;
  }
  const { files, measured } = look.commit(decided);
  const { tree: target } = await parts.prover.checkpoints.planDiscard(
    workspaceOf(goal, access),
    files.history ?? decided.files.history,
    (measured ?? decided.measured).best.tree,
  );
  // Another goal may have come first meanwhile. This one plans again after it.
  if (leaseHolder(look.goal, queueOf(parts))) return null;
  const planned = { kind: 'discarding', target } as const;
  look.commit(
    goal.state.status === 'active'
      ? enter(look.goal, { ...planned, due: dueOf(goal) })
      : withAftermath(look.goal, planned),
  );
  return target;
}

/** No later try may be measured on what this one left, unless the person says so. */
export function endFailedDiscard(look: Look, why: string, goal: GoalRecord = look.goal): void {
  const note = `The files could not be put back to the best state. ${why}.`;
  const ended = afterDiscard(
    withMeasured(withWarnings(goal, 'restore', [note]), { decidedThrough: goal.progress.rounds }),
  );
  look.commit(ended.state.status === 'active' ? cannotMeasure(ended, note, look.parts.clock.now()) : ended);
}
