import { messageOf, Refusal } from '../../../shared/errors';
import { leaseHolder } from '../../goals/files/lease';
import {
  askedOf,
  isBinding,
  operationOf,
  withoutOperation,
  type Operation,
} from '../../goals/files/operation';
import { withWarnings, type GoalRecord } from '../../goals/record/record';
import { raised } from '../../goals/record/revision';
import { stop } from '../../goals/record/transitions';
import type { FileAccess } from '../../opencode/link';
import { FileFailure } from '../../system/file-system/api';
import { Superseded, type Look } from '../look';
import { RESYNC_MS } from '../pace';
import { queueOf } from '../queue';
import { discardStep, endFailedDiscard } from './discard';
import { landingStep, resolvingStep } from './landing';
import { isPassing, type AgentCheck, type OperationResult, type StepResult } from './step';
import { undoStep } from './undo';
import { remakingStep, removingStep } from './worktree';

/** Takes the steps of the goal's operation, once it has the lease.  Resolves to the delay before the next look. */
export async function runOperation(
  look: Look,
  isAgentAtWork: AgentCheck,
  report: (result: OperationResult) => void,
): Promise<number> {
  const hasToWait = (): boolean => leaseHolder(look.goal, queueOf(look.parts)) !== null;
  if (hasToWait()) return RESYNC_MS;
  try {
    if (canBeRefused(look.goal) && (await isAgentAtWork(look)))
      throw new Refusal(
        'conflict',
        'The agent is answering a message in OpenCode. Stop it there, or wait for it.',
      );
    const access = await look.parts.files.accessTo(look.goal);
    for (let operation = operationOf(look.goal); operation; operation = operationOf(look.goal)) {
      if (hasToWait()) return RESYNC_MS;
      const result = await stepOf(look, access, operation, isAgentAtWork);
      if (!result) continue;
      report(result);
      break;
    }
    return 0;
  } catch (error) {
    if (error instanceof Superseded || look.signal.aborted) throw error;
    const { error: told, goesOn } = afterFailure(look, error);
    report({ error: told });
    // The loop's own way with outages applies.
    if (goesOn && look.goal.state.status === 'active' && !(error instanceof FileFailure)) throw error;
    return goesOn ? RESYNC_MS : 0;
  }
}

function canBeRefused(goal: GoalRecord): boolean {
  const asked = askedOf(goal);
  return asked?.kind === 'resolving' ? asked.step === 'commit' : asked !== null && !isBinding(asked);
}

function stepOf(look: Look, access: FileAccess, operation: Operation, isAgentAtWork: AgentCheck): StepResult {
  switch (operation.kind) {
    case 'undoing':
      return undoStep(look, access, operation);
    case 'discarding':
      return discardStep(look, access, operation);
    case 'landing':
      return landingStep(look, access, operation, isAgentAtWork);
    case 'resolving':
      return resolvingStep(look, access, operation);
    case 'removing':
      return removingStep(look, access, operation);
    case 'remaking':
      return remakingStep(look, access, operation);
  }
}

/** An operation that may have changed something is tried again while the cause can pass. Any other ends. */
function afterFailure(look: Look, error: unknown): { error: Error; goesOn: boolean } {
  const { goal, parts } = look;
  const [operation, asked] = [operationOf(goal), askedOf(goal)];
  const why = messageOf(error).replace(/\.$/, '');
  parts.log.warn(`Goal ${goal.id}: ${why}`);
  const isAway = isPassing(error);
  const isFull = error instanceof FileFailure && error.isDiskFull;
  const mayHaveMoved = asked?.kind === 'landing' && isBinding(asked);
  const isAlone = asked?.kind === 'landing' ? asked.isAlone : asked?.kind === 'resolving' && asked.fix;
  if (isAlone && !mayHaveMoved) {
    // No command waits for this error, so the goal keeps it.
    const ended = raised(withoutOperation(goal));
    const failure = { kind: 'other', why: `${why}.`, output: '' } as const;
    look.commit({
      ...ended,
      failedLanding: { step: 'commit', failure, mayPass: isAway, revision: ended.revision },
    });
    return { error: new Refusal('conflict', failure.why), goesOn: false };
  }
  if (mayHaveMoved || ((isAway || isFull) && (!asked || isBinding(asked)))) {
    const note = `${why}. No file is half written, and Goalkeeper finishes this ${isFull ? 'when there is room' : 'once it can'}.`;
    if (!isAway) look.commit(withWarnings(goal, 'operation', [note]));
    return { error: new Refusal('unavailable', note), goesOn: true };
  }

  const told = error instanceof Error ? error : new Error(why);
  if (operation?.kind === 'discarding') endFailedDiscard(look, why);
  else if (operation?.kind === 'remaking') {
    const what = goal.worktree
      ? 'The worktree could not be made again'
      : 'The work could not be put back in the folder';
    const note = goal.files.holder === 'nobody' ? `${what}. ${why}.` : `${why}.`;
    look.commit(stop(goal, { reason: 'provider-error', cause: 'setup-failed', note }, parts.clock.now()));
    return { error: new Refusal('conflict', note), goesOn: false };
  } else {
    const ended = raised(withoutOperation(goal));
    const mayHaveWritten = asked?.kind === 'undoing' && isBinding(asked);
    const warning = `A revert or restore could not be finished, and may have changed some files. ${why}.`;
    // What a landing failed on can still be resolved. Only this operation has raised the revision since.
    const failed = goal.failedLanding;
    const failedLanding =
      failed?.revision === goal.revision - 1 ? { ...failed, revision: ended.revision } : failed;
    look.commit({ ...(mayHaveWritten ? withWarnings(ended, 'undo', [warning]) : ended), failedLanding });
  }
  return { error: told, goesOn: false };
}
