import { Ellipsis, type LucideIcon } from 'lucide-react';
import { useId, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { IconButton } from './button';

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  aside: ReactNode;
  /** For an item whose own label shows that it worked. */
  staysOpen: boolean;
  run: () => void;
}

/** A native popover, which places itself, closes on Esc or a click outside, and hands the focus back. */
export function Menu({ label, items }: { label: string; items: MenuItem[] }): ReactNode {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const close = (): void => menu.current?.hidePopover();

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Tab') return close();
    const buttons = [...event.currentTarget.querySelectorAll('button')];
    const index = buttons.indexOf(event.target as HTMLButtonElement);
    const next = { ArrowDown: (index + 1) % buttons.length, ArrowUp: index - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    buttons.at(next)?.focus();
  }

  return (
    <>
      <IconButton icon={Ellipsis} label={label} aria-haspopup="menu" popoverTarget={id} />
      <div
        ref={menu}
        id={id}
        className="menu"
        popover="auto"
        role="menu"
        aria-label={label}
        onToggle={({ newState, currentTarget }) =>
          newState === 'open' && currentTarget.querySelector('button')?.focus()
        }
        onKeyDown={onKeyDown}
      >
        {items.map(({ icon: Icon, ...item }, index) => (
          <button
            key={index}
            type="button"
            className="menu-item"
            role="menuitem"
            tabIndex={-1}
            onPointerMove={({ currentTarget }) => currentTarget.focus()}
            onClick={() => {
              if (!item.staysOpen) close();
              item.run();
            }}
          >
            <Icon aria-hidden />
            <span className="grow">{item.label}</span>
            {item.aside}
          </button>
        ))}
      </div>
    </>
  );
}
