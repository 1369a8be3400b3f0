import type { ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { listPaths } from '../../shared/undo';
import { useQuery } from '../state/use-query';
import { Notice } from '../ui/notice';
import { UndoButton } from './undo-button';

/** A goal that has ended shows its last checkpoint. This says where the folder no longer matches it. */
export function LaterChanges({ goal }: { goal: Goal }): ReactNode {
  const { data: later, failure } = useQuery(
    'getLaterChanges',
    goal.status === 'active' ? null : { id: goal.id },
  );
  const ended = goal.status === 'complete' ? 'completed' : 'stopped';
  const shown = `This is the change as the goal ${ended}.`;
  return (
    <>
      {goal.evidence?.undone && (
        <Notice tone="attention" action={<UndoButton goal={goal} undo={{ kind: 'undo' }} />}>
          You undid some of this work after the goal completed. What is left has not been checked.
        </Notice>
      )}
      {failure && (
        <Notice tone="quiet">
          {shown} The folder cannot be compared with it: {failure.message}
        </Notice>
      )}
      {later === null && (
        <Notice tone="quiet">
          {shown} Its {goal.worktree ? 'worktree' : 'folder'} is gone.
        </Notice>
      )}
      {later && later.length > 0 && (
        <Notice tone="attention">
          The folder has changed since the goal {ended}, and that is not shown here:{' '}
          {listPaths(
            later.map(({ path }) => path),
            3,
          )}
          .
        </Notice>
      )}
    </>
  );
}
