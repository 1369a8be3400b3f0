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

  const action = (label: string, icon: LucideIcon, keys: string[], work: () => unknown): GoalAction => ({
    label,
    icon,
    keys,
    run: () => task.run(async () => work()),
  });
  const move = (label: string, icon: LucideIcon, key: string, step: number): GoalAction | undefined => {
    const place = queueMove(grouped, id, (from) => from + step);
    return place ? action(label, icon, [key], () => send('moveGoal', { id, revision, ...place })) : undefined;
  };
  const copyReport = async (): Promise<void> => {
    await send('copyText', { text: await send('getReport', { id }) });
    flash();
  };

  return {
    ...(activity?.need === 'approval' && {
      approve: action(`Approve round ${goal.rounds + 1}`, Check, ['a'], () =>
        send('approveRound', { id, revision }),
      ),
    }),
    ...(activity?.kind === 'offline' && {
      reconnect: action('Reconnect', RotateCw, [], () => send('reconnect', { connectionId })),
    }),
    ...(status === 'active' && {
      pause: action('Pause', Pause, ['p'], () => send('pauseGoal', { id, revision })),
    }),
    ...(reason &&
      reason !== 'other-supervisor' && {
        resume: action('Resume', Play, ['r'], () => send('resumeGoal', { id, revision })),
      }),
    ...(reason === 'other-supervisor' && {
      takeOver: action('Take over', Hand, ['r'], () => open('takeOver')),
    }),
    ...(status !== 'complete' && {
      edit: action('Edit', Pencil, ['e'], () => open('edit')),
      message: action('Write a message', MessageSquare, ['m'], () =>
        document.getElementById('message')?.focus(),
      ),
    }),
    report: action(copied ? 'Report copied' : 'Copy report', copied ? Check : Copy, ['c'], copyReport),
    terminal: action('Open in terminal', SquareTerminal, ['t'], () => open('terminal')),
    ...(!remote && {
      folder: action('Open folder', FolderOpen, ['o'], () => send('openGoalFolder', { id })),
    }),
    earlier: move('Move up in the queue', ArrowUp, 'Alt+ArrowUp', -1),
    later: move('Move down in the queue', ArrowDown, 'Alt+ArrowDown', 1),
    clear: action('Clear', Trash2, ['Delete', 'Backspace'], () => open('clear')),
  };
}
