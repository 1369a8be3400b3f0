import { Search } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { GoalSummary } from '../../shared/goal';
import { describeStatus } from '../../shared/status';
import { goalsOf, listRows, matcher } from '../list/grouping';
import { navigation, showGoal } from '../state/navigation';
import { runtime } from '../state/runtime';
import { useStore } from '../state/store';
import { Modal } from '../ui/dialog';
import { StatusIcon } from '../ui/status-icon';
import { projectFolder, projectName } from '../ui/words';
import { actions, type Action } from './actions';
import { KeyHint } from './key-hint';

type Entry = Action & { goal?: GoalSummary };

const MAX_GOALS = 20;
const close = (): void => navigation.set({ commandMenu: false });

function reveal(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: 'nearest' });
}

function choose(entry: Entry): void {
  // Closed first, so that an action can move the focus.
  flushSync(close);
  entry.run();
}

function useEntries(search: string): Entry[] {
  const offered = useStore(actions, (state) => state);
  const grouped = useStore(runtime, (state) => state.grouped);
  const matches = matcher(search);
  const goals = search.trim() === '' ? [] : goalsOf(listRows(grouped, search)).slice(0, MAX_GOALS);
  return [
    ...[...offered.goal, ...offered.app].filter(({ label }) => matches(label)),
    ...goals.map((goal) => ({ label: goal.title, goal, run: () => showGoal(goal.id) })),
  ];
}

export function CommandMenu(): ReactNode {
  const [search, setSearch] = useState('');
  const [wanted, setWanted] = useState(0);
  const entries = useEntries(search);
  const active = Math.min(wanted, entries.length - 1);

  function onKeyDown(event: KeyboardEvent): void {
    const entry = entries[active];
    if (event.nativeEvent.isComposing || !entry) return;
    if (event.key === 'ArrowDown') setWanted((active + 1) % entries.length);
    else if (event.key === 'ArrowUp') setWanted((active || entries.length) - 1);
    else if (event.key === 'Enter') choose(entry);
    else return;
    event.preventDefault();
  }

  return (
    <Modal label="Commands" className="command-menu" closedBy="any" onClose={close}>
      <label className="command-search">
        <Search aria-hidden />
        <input
          role="combobox"
          aria-label="Command or goal"
          aria-controls="command-options"
          aria-expanded={entries.length > 0}
          aria-activedescendant={active < 0 ? undefined : `command-${active}`}
          placeholder="Type a command, or find a goal"
          spellCheck={false}
          value={search}
          onChange={(event) => {
            setSearch(event.target.value);
            setWanted(0);
          }}
          onKeyDown={onKeyDown}
        />
      </label>
      {entries.length === 0 && <p className="item muted">No command or goal matches.</p>}
      <div
        id="command-options"
        className="command-options"
        role="listbox"
        aria-label="Matches"
        hidden={entries.length === 0}
      >
        {entries.map((entry, index) => (
          <div
            key={entry.goal?.id ?? entry.label}
            ref={index === active ? reveal : undefined}
            id={`command-${index}`}
            className="menu-item"
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setWanted(index)}
            onClick={() => choose(entry)}
          >
            {entry.goal && <StatusIcon goal={entry.goal} />}
            <span className="grow truncate">{entry.label}</span>
            {entry.goal && (
              <span className="small muted">{`${describeStatus(entry.goal).label} · ${projectName(projectFolder(entry.goal))}`}</span>
            )}
            <KeyHint chord={entry.keys?.[0]} />
          </div>
        ))}
      </div>
    </Modal>
  );
}
