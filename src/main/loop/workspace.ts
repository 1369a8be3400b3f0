import type { GoalRecord } from '../goals/record';
import type { Link } from '../opencode/link';
import type { Workspace } from '../proof/prover';

export function workspaceOf(goal: GoalRecord, { shell, remote }: Link): Workspace {
  const { id, directory, checks, protect, loop } = goal;
  return { goalId: id, directory, shell, remote, checks, protect, accepted: loop.accepted };
}
