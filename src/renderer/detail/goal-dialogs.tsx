import { useState, type ReactNode } from 'react';
import { clip } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { send } from '../state/bridge';
import { useQuery } from '../state/use-query';
import { CommandLine } from '../ui/copy';
import { Dialog } from '../ui/dialog';
import { CheckField } from '../ui/fields';
import { Loaded } from '../ui/loaded';
import type { GoalDialog } from './controls';
import { EditGoal } from './edit-goal';

interface Props {
  goal: Goal;
  onClose: () => void;
}

export function GoalDialogs({ open, ...props }: Props & { open: GoalDialog | null }): ReactNode {
  if (!open) return null;
  const Shown = { edit: EditGoal, clear: ClearGoal, terminal: OpenInTerminal, takeOver: TakeOver }[open];
  return <Shown {...props} />;
}

function ClearGoal({ goal: { id, revision, title, status, worktree }, onClose }: Props): ReactNode {
  return (
    <Dialog
      title="Clear this goal?"
      danger
      confirm={{ label: 'Clear goal', run: () => send('clearGoal', { id, revision }) }}
      onClose={onClose}
    >
      <p>
        {status === 'active' && 'The running turn is stopped. '}“{title}” and its timeline are removed for
        good. The session and the changed files stay.
      </p>
      {worktree && !worktree.removed && (
        <p>
          So do the branch <code>{worktree.branch}</code> and its worktree.
        </p>
      )}
    </Dialog>
  );
}

function OpenInTerminal({ goal: { id }, onClose }: Props): ReactNode {
  const command = useQuery('getAttachCommand', { id });
  return (
    <Dialog title="Open in terminal" wide onClose={onClose}>
      <p className="muted">
        This attaches OpenCode’s own interface to the goal’s session. The goal goes on, and what you type
        there goes first.
      </p>
      <Loaded query={command} waiting="Asking the server…">
        {(text) => <CommandLine text={text} />}
      </Loaded>
    </Dialog>
  );
}

function TakeOver({ goal, onClose }: Props): ReactNode {
  const { id, revision, connectionId, directory, sessionId } = goal;
  const { data: native } = useQuery('getNativeGoal', { connectionId, directory, sessionId });
  const [adoptObjective, setAdoptObjective] = useState(false);
  return (
    <Dialog
      title="Take this session over?"
      confirm={{ label: 'Take over', run: () => send('takeOverGoal', { id, revision, adoptObjective }) }}
      onClose={onClose}
    >
      <p>
        {native
          ? 'OpenCode’s own /goal is cleared, and this goal goes on with its checks and limits.'
          : goal.note}
      </p>
      {native && (
        <CheckField
          label="Use its objective instead of mine"
          hint={clip(native, 300)}
          value={adoptObjective}
          onChange={setAdoptObjective}
        />
      )}
    </Dialog>
  );
}
