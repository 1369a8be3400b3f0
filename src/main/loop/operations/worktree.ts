import { Refusal } from '../../../shared/errors';
import { workspaceOf } from '../../files/workspace';
import { runSetup } from '../../files/worktree/set-up';
import { withoutOperation, type OperationOf } from '../../goals/files/operation';
import type { LandingAt } from '../../goals/files/operation-state';
import { update, withWarnings } from '../../goals/record/record';
import { raised } from '../../goals/record/revision';
import { enter, stageOf, withAftermath } from '../../goals/record/transitions';
import type { FileAccess } from '../../opencode/link';
import { FileFailure } from '../../system/file-system/api';
import type { Look } from '../look';
import { jobOf, type StepResult } from './step';

export async function removingStep(
  look: Look,
  access: FileAccess,
  operation: OperationOf<'removing'>,
): StepResult {
  const { worktrees } = look.parts.files;
  if (operation.step !== 'checked') {
    const kept = operation.step === 'asked' && (await worktrees.whyKept(jobOf(look, access), null));
    if (kept)
      throw new Refusal(
        'conflict',
        `${kept} Land it first, or force the removal and lose what is not committed.`,
      );
    look.commit(withAftermath(look.goal, { ...operation, step: 'checked' }));
  }
  const { trouble } = await takeWorktreeAway(look, access, null);
  look.commit(raised(update(withoutOperation(look.goal), { files: { holder: 'nobody' } })));
  return trouble ? { error: new Refusal('conflict', trouble) } : {};
}

/** Rejects only while the worktree is still there. `trouble` is what failed once it was gone. */
export async function takeWorktreeAway(
  look: Look,
  access: FileAccess,
  landed: LandingAt<'clean'> | null,
): Promise<{ notes: string[]; trouble?: string }> {
  const job = jobOf(look, access);
  try {
    return { notes: await look.parts.files.worktrees.remove(job, landed) };
  } catch (error) {
    const { worktree } = job.goal;
    if (!(error instanceof FileFailure) || !worktree || (await access.folderExists(worktree.path)))
      throw error;
    const trouble = `The worktree is removed, but something of it is left. ${error.message.replace(/\.$/, '')}.`;
    return { notes: [trouble], trouble };
  }
}

/** The files are on record before the set-up, which can take minutes: what the person saves there meanwhile stays. */
export async function bringFilesBack(look: Look, access: FileAccess): Promise<void> {
  const { landing, worktrees } = look.parts.files;
  const job = jobOf(look, access);
  if (!job.goal.worktree) await landing.putBack(job);
  const { worktree, warnings } = job.goal.worktree
    ? await worktrees.remake(job, look.signal)
    : { worktree: job.goal.worktree, warnings: [] };
  // The files are back, whatever command has come meanwhile.
  const latest = look.parts.goals.peek(job.goal.id);
  if (!latest) return;
  // Before its first checkpoint, the loop sets a goal up.
  const hasBegun = latest.files.history !== null;
  const owesSetUp = hasBegun && Boolean(worktree?.setup);
  const back = withWarnings({ ...latest, worktree }, 'worktree', warnings);
  look.commit(update(back, { files: { holder: hasBegun ? 'person' : 'agent', owesSetUp } }));
}

export async function setUpAgain(look: Look, access: FileAccess): Promise<void> {
  const { worktree, directory, files } = look.goal;
  if (!files.owesSetUp) return;
  const failure =
    worktree?.setup &&
    (await runSetup(workspaceOf(look.goal, access), worktree.setup, directory, look.signal));
  if (failure) throw new Refusal('conflict', failure);
  look.commit(update(look.goal, { files: { owesSetUp: false } }));
}

export async function remakingStep(
  look: Look,
  access: FileAccess,
  { due }: OperationOf<'remaking'>,
): StepResult {
  const { id, files } = look.goal;
  if (files.holder === 'nobody') {
    await bringFilesBack(look, access);
    const latest = look.parts.goals.peek(id);
    return latest && stageOf(latest).kind === 'remaking' ? null : {};
  }
  await setUpAgain(look, access);
  look.commit(enter(look.goal, { kind: 'queued', why: null, due }));
  return {};
}
