import {
  ArrowDown,
  ArrowUp,
  Check,
  Copy,
  FolderOpen,
  Hand,
  MessageSquare,
  Pause,
  Pencil,
  Play,
  RotateCw,
  SquareTerminal,
  Trash2,
  type LucideIcon,
} from 'lucide-react';
import type { Goal } from '../../shared/goal';
import type { Action } from '../commands/actions';
import { queueMove } from '../list/grouping';
import { send } from '../state/bridge';
import { runtime } from '../state/runtime';
import { useStore } from '../state/store';
import type { Task } from '../state/use-task';
import { useFlash } from '../ui/copy';
import type { Control } from './next-step';

export type GoalDialog = 'edit' | 'clear' | 'terminal' | 'takeOver';
export type GoalAction = Action & { icon: LucideIcon };
export type Controls = Partial<Record<Control, GoalAction>>;

/** What can be done to the goal as it stands. The header, the menus and the keys all draw on this. */
export function useControls(goal: Goal, task: Task, open: (dialog: GoalDialog) => void): Controls {
  const { id, revision, status, reason, activity, connectionId } = goal;
  const grouped = useStore(runtime, (state) => state.grouped);
  const remote = useStore(runtime, ({ connections }) =>
    connections.some((each) => each.id === connectionId && each.remote),
  );
  const [copied, flash] = useFlash();

  const local = (label: string, icon: LucideIcon, keys: string[], run: () => void): GoalAction => ({
    label,
    icon,
    keys,
    run,
  });
  const command = (
    label: string,
    icon: LucideIcon,
    keys: string[],
    work: () => Promise<unknown>,
  ): GoalAction => local(label, icon, keys, () => task.run(work, label));
  const move = (label: string, icon: LucideIcon, key: string, step: number): GoalAction | undefined => {
    const place = queueMove(grouped, id, (from) => from + step);
    return place
      ? command(label, icon, [key], () => send('moveGoal', { id, revision, ...place }))
      : undefined;
  };
  const copyReport = async (): Promise<void> => {
    await send('copyText', { text: await send('getReport', { id }) });
    flash();
  };

  return {
    ...(activity?.need === 'approval' && {
      approve: command(`Approve round ${goal.rounds + 1}`, Check, ['a'], () =>
        send('approveRound', { id, revision }),
      ),
    }),
    ...(activity?.kind === 'offline' && {
      reconnect: command('Reconnect', RotateCw, [], () => send('reconnect', { connectionId })),
    }),
    ...(status === 'active' && {
      pause: command('Pause', Pause, ['p'], () => send('pauseGoal', { id, revision })),
    }),
    ...(reason &&
      reason !== 'other-supervisor' && {
        resume: command('Resume', Play, ['r'], () => send('resumeGoal', { id, revision })),
      }),
    ...(reason === 'other-supervisor' && {
      takeOver: local('Take over', Hand, ['r'], () => open('takeOver')),
    }),
    ...(status !== 'complete' && {
      edit: local('Edit', Pencil, ['e'], () => open('edit')),
      message: local('Write a message', MessageSquare, ['m'], () =>
        document.getElementById('message')?.focus(),
      ),
    }),
    report: command(copied ? 'Report copied' : 'Copy report', copied ? Check : Copy, ['c'], copyReport),
    terminal: local('Open in terminal', SquareTerminal, ['t'], () => open('terminal')),
    ...(!remote && {
      folder: command('Open folder', FolderOpen, ['o'], () => send('openGoalFolder', { id })),
    }),
    earlier: move('Move up in the queue', ArrowUp, 'Alt+ArrowUp', -1),
    later: move('Move down in the queue', ArrowDown, 'Alt+ArrowDown', 1),
    clear: local('Clear', Trash2, ['Delete', 'Backspace'], () => open('clear')),
  };
}
