import { Menu } from '@base-ui/react/menu';
import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { KeyHint } from '../commands/key-hint';
import { Button } from '../ui/button';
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
      <Menu.Root modal={false}>
        <Menu.Trigger
          className="button button-quiet button-icon"
          aria-label="More actions"
          title="More actions"
        >
          <Ellipsis aria-hidden />
        </Menu.Trigger>
        <Menu.Portal>
          <Menu.Positioner className="menu-place" align="end" sideOffset={4}>
            <Menu.Popup className="menu">
              {offered(MENU).map(({ label, icon: Icon, keys, run }) => (
                <Menu.Item
                  key={keys?.[0]}
                  className="menu-item"
                  closeOnClick={run !== controls.report?.run}
                  onClick={run}
                >
                  <Icon aria-hidden />
                  <span className="grow">{label}</span>
                  <KeyHint chord={keys?.[0]} />
                </Menu.Item>
              ))}
            </Menu.Popup>
          </Menu.Positioner>
        </Menu.Portal>
      </Menu.Root>
    </>
  );
}
