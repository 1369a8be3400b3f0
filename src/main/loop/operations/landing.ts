import { messageOf, Refusal } from '../../../shared/errors';
import { LandingFailed } from '../../files/landing/failure';
import { PullRequestEnded } from '../../files/landing/pull-request';
import { workspaceOf } from '../../files/workspace';
import { withCheckpoints } from '../../goals/files/checkpoints';
import { afterFailedLanding, afterLanding, toResolve } from '../../goals/files/landing-end';
import { isInAgentsHands } from '../../goals/files/lease';
import { askedOf, withoutOperation, type OperationOf } from '../../goals/files/operation';
import type { LandingAt, LandingProgress } from '../../goals/files/operation-state';
import { toFix } from '../../goals/following/fixes';
import { afterEnd } from '../../goals/following/rules';
import { withAftermath } from '../../goals/record/transitions';
import type { FileAccess } from '../../opencode/link';
import { FileFailure } from '../../system/file-system/api';
import type { Look } from '../look';
import { isPassing, jobOf, withFilesNow, type AgentCheck, type StepResult } from './step';
import { bringFilesBack, setUpAgain, takeWorktreeAway } from './worktree';

/** The steps of a landing, and of having a failed one resolved. */

export async function landingStep(
  look: Look,
  access: FileAccess,
  operation: OperationOf<'landing'>,
  isAgentAtWork: AgentCheck,
): StepResult {
  const { landing } = look.parts.files;
  const { step, options } = operation;
  const reach = (next: LandingProgress): null => {
    look.commit(withAftermath(look.goal, { ...operation, step: next }));
    return null;
  };
  try {
    switch (step.name) {
      case 'move': {
        const notes = [...(await landing.move(jobOf(look, access), step, options)), ...step.notes];
        const { from: _from, ...made } = step;
        return reach({ ...made, notes, name: 'clean', pullRequest: null });
      }
      case 'push': {
        const { remote, base, forge: _forge, description: _description, title: _title, ...made } = step;
        const pullRequest = await landing.push(jobOf(look, access), step, options);
        return reach({ ...made, name: 'clean', pullRequest, pushed: base ? { remote, base } : undefined });
      }
      case 'clean':
        return await cleanUp(look, access, step, options.keep, isAgentAtWork);
      default:
        // A goal that was stopped, or marked as done, while its server was away may lack its last checkpoint.
        if (isInAgentsHands(look.goal)) look.commit(await withFilesNow(look, access));
        return reach(
          await landing.prepare(jobOf(look, access), options, {
            signal: look.signal,
            isAlone: operation.isAlone,
            onStep: (name) => reach({ name }),
            onRewritten: (checkpoints) => look.commit(withCheckpoints(look.goal, checkpoints)),
          }),
        );
    }
  } catch (error) {
    const latest = askedOf(look.goal);
    // Once the branch may have moved, only `move` itself knows which failures are final.
    const isFailure =
      error instanceof LandingFailed ||
      (error instanceof FileFailure && step.name !== 'move' && step.name !== 'clean');
    if (!isFailure || latest?.kind !== 'landing') throw error;
    const { kind, output } = error instanceof LandingFailed ? error : { kind: 'other' as const, output: '' };
    const failure = { kind, why: messageOf(error), output };
    const failed = afterFailedLanding(
      look.goal,
      latest,
      failure,
      error instanceof LandingFailed && error.mayPass,
    );
    const ended = error instanceof PullRequestEnded &&
      failed.pullRequest && { ...failed.pullRequest, state: error.state };
    look.commit(ended ? afterEnd({ ...failed, pullRequest: ended }, look.parts.goals.unarchived()) : failed);
    return { error: new Refusal('conflict', [failure.why, output.trim()].filter(Boolean).join('\n')) };
  }
}

/** The work has landed by now, so a failure here is only noted. */
async function cleanUp(
  look: Look,
  access: FileAccess,
  step: LandingAt<'clean'>,
  keep: boolean,
  isAgentAtWork: AgentCheck,
): StepResult {
  const { files, prover, clock, log } = look.parts;
  const job = jobOf(look, access);
  const notes = [...step.notes];
  let isRemoved = false;
  try {
    const whyKept = async (): Promise<string | null> =>
      (await isAgentAtWork(look))
        ? 'The agent is answering a message there.'
        : files.worktrees.whyKept(job, step);
    const { worktree } = job.goal;
    // After a kill, it may be gone already.
    const kept = worktree && !keep && (await access.folderExists(worktree.path)) && (await whyKept());
    if (kept) notes.push(`The worktree stays. ${kept}`);
    else if (worktree && !keep) {
      notes.push(...(await takeWorktreeAway(look, access, step)).notes);
      isRemoved = true;
    } else if (step.leavesFolder && !keep) {
      const stays = (await isAgentAtWork(look))
        ? 'The work stays in your folder too, since the agent is answering a message there.'
        : await files.landing.takeOut(job, step);
      notes.push(stays ?? `The work has moved out of your folder, to ${step.branch}.`);
      isRemoved = stays === null;
    }
  } catch (error) {
    if (!(error instanceof FileFailure || (error instanceof Refusal && !isPassing(error)))) throw error;
    notes.push(
      `The ${job.goal.worktree ? 'worktree' : 'work in your folder'} could not be removed. ${error.message.replace(/\.$/, '')}.`,
    );
  }
  const { history } = job.goal.files;
  if (history)
    await prover.checkpoints
      .shrink(workspaceOf(job.goal, access), history)
      .catch((error: unknown) =>
        log.warn(`Goal ${job.goal.id}: its checkpoints were not shrunk: ${messageOf(error)}`),
      );
  look.commit(afterLanding(look.goal, { ...step, notes }, isRemoved, clock.now()));
  return {};
}

/** The merge comes while the goal is stopped, so that what it brings is not held against the agent. */
export async function resolvingStep(
  look: Look,
  access: FileAccess,
  operation: OperationOf<'resolving'>,
): StepResult {
  const { files, goals, clock } = look.parts;
  const { fix } = operation;
  if (look.goal.files.holder === 'nobody') await bringFilesBack(look, access);
  await setUpAgain(look, access);
  if (operation.step === 'commit') {
    look.commit(await withFilesNow(look, access));
    await files.landing.commitInWorktree(jobOf(look, access));
    look.commit(withAftermath(await withFilesNow(look, access), { ...operation, step: 'merge' }));
    return null;
  }
  const pr = look.goal.failedLanding?.pr ?? (fix && {});
  const { conflicts, isPartial } = await files.landing.mergeIntoWorktree(jobOf(look, access), pr);
  const merged = await withFilesNow(look, access, { by: 'merge', writes: null });
  if (isPartial && conflicts.length === 0) {
    look.commit(withAftermath(merged, { ...operation, step: 'commit' }));
    return null;
  }
  const goal = withoutOperation(merged);
  const moment = { now: clock.now(), daily: goals.dailyBudget(goal) };
  if (fix) look.commit(toFix(goal, fix, conflicts, moment));
  else if (goal.failedLanding) look.commit(toResolve(goal, goal.failedLanding.failure, conflicts, moment));
  else throw new Error('No landing has failed.');
  return {};
}
