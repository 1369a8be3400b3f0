import { Refusal } from '../../../shared/errors';
import { withWarnings, type Change, type GoalRecord } from '../record/record';
import { raised } from '../record/revision';
import type { Aftermath, Phase } from '../record/state';
import { stageOf, withAftermath } from '../record/transitions';
import type { AskedOperation } from './operation-state';

/** Beginning and ending an operation on a goal's files, and what a command does to one. */

export type Operation = AskedOperation | Extract<Phase | Aftermath, { kind: 'discarding' | 'remaking' }>;
export type OperationOf<Kind> = Extract<Operation, { kind: Kind }>;
type Request<One = AskedOperation> = One extends unknown ? Omit<One, 'ticket' | 'returnsTo'> : never;

export const DOING: Record<Operation['kind'], string> = {
  undoing: 'having its files put back',
  discarding: 'having a try taken out of its files',
  landing: 'being landed',
  resolving: 'having your branch merged into its worktree',
  removing: 'having its worktree removed',
  remaking: 'having its worktree made again',
};

export function operationOf(goal: GoalRecord): Operation | null {
  const stage = stageOf(goal);
  return Object.hasOwn(DOING, stage.kind) ? (stage as Operation) : null;
}

export function askedOf(goal: GoalRecord): AskedOperation | null {
  const stage = stageOf(goal);
  return 'ticket' in stage ? stage : null;
}

/** From here on, files or refs may have changed, so it has to be seen through. */
export function isBinding(operation: AskedOperation): boolean {
  switch (operation.kind) {
    case 'undoing':
      return operation.target !== null;
    case 'landing':
      return 'commit' in operation.step;
    case 'removing':
      return operation.step === 'checked';
    case 'resolving':
      return true;
  }
}

/** The goal must be at rest. `all` are the goals that are not archived. */
export function beginOperation(goal: GoalRecord, request: Request, all: GoalRecord[]): GoalRecord {
  const { kind } = stageOf(goal);
  if (kind !== 'cleaning' && kind !== 'idle')
    throw new Error(`A goal cannot go from ${kind} to ${request.kind}.`);
  const ticket = all.reduce((last, other) => Math.max(last, askedOf(other)?.ticket ?? 0), 0) + 1;
  return raised(withAftermath(withWarnings(goal, 'operation', []), { ...request, ticket, returnsTo: kind }));
}

/** The goal as it was before the operation, with the revision left to the caller. */
export function withoutOperation(goal: GoalRecord): GoalRecord {
  const asked = askedOf(goal);
  return asked ? withAftermath(goal, { kind: asked.returnsTo }) : goal;
}

/** The person wins over an operation that has changed nothing yet. One that has is finished first, unless the goal is deleted. */
export function overOperation(goal: GoalRecord, command: (goal: GoalRecord) => Change): Change {
  const asked = askedOf(goal);
  if (!asked) return command(goal);
  const change = command(withoutOperation(goal));
  if (change.goal.revision === goal.revision)
    return { ...change, goal: { ...change.goal, state: goal.state } };
  if (!isBinding(asked) || change.goal.state.status === 'cleared') return change;
  throw busyWith(asked.kind);
}

/** Resolving ends by resuming the goal, which would undo a pause that had been answered as done. */
export const isAboutToResume = (goal: GoalRecord): boolean => askedOf(goal)?.kind === 'resolving';

export const busyWith = (kind: Operation['kind']): Refusal =>
  new Refusal('conflict', `The goal is ${DOING[kind]}. Try again once that has ended.`);
