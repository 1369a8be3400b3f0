import { CalendarClock, Command, House, Plus, Search, Settings } from 'lucide-react';
import { useDeferredValue, useMemo, type KeyboardEvent, type ReactNode } from 'react';
import { formatCost } from '../../shared/format';
import { navigation, show, showGoal } from '../state/navigation';
import { runtime } from '../state/runtime';
import { useStore } from '../state/store';
import { Button, IconButton } from '../ui/button';
import { Empty } from '../ui/notice';
import { GoalList } from './goal-list';
import { goalsOf, listRows } from './grouping';

export function Sidebar(): ReactNode {
  const loaded = useStore(runtime, (state) => state.loaded);
  const grouped = useStore(runtime, (state) => state.grouped);
  const typed = useStore(navigation, (state) => state.search);
  const search = useDeferredValue(typed);
  const rows = useMemo(() => listRows(grouped, search), [grouped, search]);

  function onSearchKey(event: KeyboardEvent<HTMLInputElement>): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape' && typed === '') event.currentTarget.blur();
    if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
    const [first] = goalsOf(listRows(grouped, typed));
    if (!first) return;
    event.preventDefault();
    showGoal(first.id);
    document.getElementById('goal-list')?.focus();
  }

  return (
    <nav className="sidebar" aria-label="Goals and screens">
      <div className="sidebar-head">
        <label className="search">
          <Search aria-hidden />
          <input
            id="search"
            type="search"
            aria-label="Search goals"
            placeholder="Search"
            spellCheck={false}
            value={typed}
            onChange={(event) => navigation.set({ search: event.target.value })}
            onKeyDown={onSearchKey}
          />
        </label>
        <Button icon={Plus} onClick={() => show({ name: 'new-goal' })}>
          New goal
        </Button>
      </div>
      {rows.length > 0 && <GoalList rows={rows} />}
      {rows.length === 0 &&
        loaded &&
        (search ? (
          <Empty title="No goal matches" text="Search looks at titles, folders, notes, questions and states.">
            <Button onClick={() => navigation.set({ search: '' })}>Clear search</Button>
          </Empty>
        ) : (
          <Empty title="No goals yet" text="They will be listed here, with those that need you on top." />
        ))}
      <SidebarFoot />
    </nav>
  );
}

function SidebarFoot(): ReactNode {
  const costToday = useStore(runtime, (state) => state.costToday);
  const budget = useStore(runtime, (state) => state.settings?.dailyCostBudget);
  const open = useStore(navigation, (state) => state.view.name);
  const screens = [
    { name: 'overview', label: 'Overview', icon: House },
    { name: 'schedules', label: 'Schedules', icon: CalendarClock },
    { name: 'settings', label: 'Settings', icon: Settings },
  ] as const;
  return (
    <div className="sidebar-foot">
      {screens.map(({ name, label, icon }) => (
        <IconButton
          key={name}
          icon={icon}
          label={label}
          aria-current={open === name && 'page'}
          onClick={() => show({ name })}
        />
      ))}
      <IconButton
        icon={Command}
        label="Commands and keys"
        onClick={() => navigation.set({ commandMenu: true })}
      />
      <p className="today truncate">
        Today <span className="strong">{formatCost(costToday)}</span>
        {budget ? ` / ${formatCost(budget)}` : ''}
      </p>
    </div>
  );
}
