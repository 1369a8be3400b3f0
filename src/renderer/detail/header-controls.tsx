import type { ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { KeyHint } from '../commands/key-hint';
import { Button } from '../ui/button';
import { Menu } from '../ui/menu';
import type { Controls, GoalAction } from './controls';
import { primaryControl, type Control } from './next-step';

const BUTTONS: Control[] = ['pause', 'resume', 'edit'];
const MENU: Control[] = ['report', 'terminal', 'folder', 'earlier', 'later', 'clear'];

export function HeaderControls({ goal, controls }: { goal: Goal; controls: Controls }): ReactNode {
  const offered = (names: Control[]): GoalAction[] => names.flatMap((name) => controls[name] ?? []);
  return (
    <>
      {offered(BUTTONS.filter((name) => name !== primaryControl(goal))).map(({ label, icon, run }) => (
        <Button key={label} look="quiet" icon={icon} onClick={run}>
          {label}
        </Button>
      ))}
      <Menu
        label="More actions"
        items={offered(MENU).map((action) => ({
          ...action,
          aside: <KeyHint chord={action.keys?.[0]} />,
          staysOpen: action === controls.report,
        }))}
      />
    </>
  );
}
