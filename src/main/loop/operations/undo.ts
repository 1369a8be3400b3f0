import type { Undo } from '../../../shared/checkpoint';
import { Refusal } from '../../../shared/errors';
import { listPaths } from '../../../shared/undo';
import { requireEndOf } from '../../files/change/rounds';
import type { UndoPlan } from '../../files/undo/plan';
import { workspaceOf } from '../../files/workspace';
import { withCheckpoints } from '../../goals/files/checkpoints';
import { leaseHolder } from '../../goals/files/lease';
import { withoutOperation, type OperationOf } from '../../goals/files/operation';
import { afterUndo, noHistory, requireRound } from '../../goals/files/undo';
import { changed, withWarnings, type GoalRecord } from '../../goals/record/record';
import { raised } from '../../goals/record/revision';
import { withAftermath } from '../../goals/record/transitions';
import type { FileAccess } from '../../opencode/link';
import { FileFailure } from '../../system/file-system/api';
import type { Look, LoopParts } from '../look';
import { queueOf } from '../queue';
import { jobOf, withFilesNow, type StepResult } from './step';

/** A revert, a restore, or the undo of either. */

/** Refuses what no plan is needed to refuse. */
export async function requireUndoable(goal: GoalRecord, access: FileAccess, undo: Undo): Promise<void> {
  const { history, holder } = goal.files;
  if (undo.kind !== 'undo') requireRound(goal, undo.round, undo.kind === 'revert' ? 1 : 0);
  if (!history) throw noHistory(goal);
  if (undo.kind === 'revert') requireEndOf(undo.round - 1, history);
  if (undo.kind === 'restore' && undo.round > 0) requireEndOf(undo.round, history);
  if (holder !== 'nobody' && (await access.folderExists(goal.directory))) return;
  throw new Refusal(
    'not-found',
    `The goal's ${goal.worktree ? 'worktree' : 'folder'} is gone, so there are no files to change. "goalkeeper diff ${goal.id}" still prints its work.`,
  );
}

/** The goal's checkpoints must end with the files as they are now. */
export async function planOf(
  { prover }: Pick<LoopParts, 'prover'>,
  goal: GoalRecord,
  access: FileAccess,
  undo: Undo,
): Promise<UndoPlan> {
  if (!goal.files.history) throw noHistory(goal);
  const plan = await prover.checkpoints.planUndo(workspaceOf(goal, access), goal.files.history, undo);
  const causes = [
    plan.edited.length > 0 &&
      `These files have been changed since, outside the goal: ${listPaths(plan.edited)}.`,
    plan.conflicts.length > 0 && `Later or merged work conflicts with it in ${listPaths(plan.conflicts)}.`,
  ].filter(Boolean);
  if (causes.length > 0) throw new Refusal('conflict', `${causes.join(' ')} No file was changed.`);
  return plan;
}

export async function undoStep(
  look: Look,
  access: FileAccess,
  operation: OperationOf<'undoing'>,
): StepResult {
  const { undo } = operation;
  if (operation.target !== null) return write(look, access, undo, operation.target, []);
  await requireUndoable(look.goal, access, undo);
  const goal = await withFilesNow(look, access);
  const { tree, files, kept } = await planOf(look.parts, goal, access, undo);
  // The person may have set another goal's agent to work meanwhile, in OpenCode.
  if (leaseHolder(look.goal, queueOf(look.parts))) return null;
  if (files.length === 0) {
    look.commit(raised(withoutOperation(look.goal)));
    return { files, kept };
  }
  look.commit(withAftermath({ ...look.goal, files: goal.files }, { ...operation, target: tree }));
  return write(look, access, undo, tree, kept);
}

async function write(
  look: Look,
  access: FileAccess,
  undo: Undo,
  target: string,
  unplanned: string[],
): StepResult {
  const { checkpoints } = look.parts.prover;
  const { goal, lease } = jobOf(look, access);
  if (!goal.files.history) throw noHistory(goal);
  const workspace = workspaceOf(goal, access);
  const stamp = { undo, round: goal.progress.rounds, at: look.parts.clock.now() };
  const {
    files,
    kept,
    failure,
    checkpoints: added,
  } = await checkpoints.rewrite(lease, workspace, goal.files.history, target, stamp);
  if (failure?.isDiskFull) throw failure;
  const { history } = withCheckpoints(goal, added).files;
  // The files have changed by now, so that is recorded even where the guard cannot look at them.
  const guard = await checkpoints.inspect(workspace, history ?? goal.files.history).then(
    ({ warnings: _warnings, ...found }) => found,
    (error: unknown) => (error instanceof FileFailure ? null : Promise.reject(error)),
  );
  const ended = withWarnings(raised(withoutOperation(look.goal)), 'undo', []);
  look.commit(
    files.length > 0 ? afterUndo(ended, { undo, checkpoints: added, files, guard }) : changed(ended),
  );
  if (!failure) return { files, kept: [...unplanned, ...kept] };
  const written = listPaths(files.map(({ path }) => path));
  const why = `The files could not all be written: ${failure.message}.${written && ` It changed ${written}, which can be undone.`}`;
  return { error: new Refusal('unavailable', why) };
}
