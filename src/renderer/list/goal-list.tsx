import { useVirtualizer } from '@tanstack/react-virtual';
import {
  useCallback,
  useEffect,
  useEffectEvent,
  useRef,
  type DragEvent,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import type { GoalSummary } from '../../shared/goal';
import { GROUPS } from '../../shared/status';
import { send } from '../state/bridge';
import { navigation, openGoalId, showGoal } from '../state/navigation';
import { runtime } from '../state/runtime';
import { useStore } from '../state/store';
import { useNow } from '../state/use-now';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { Refused } from '../ui/notice';
import { GoalRow } from './goal-row';
import { goalsOf, isQueued, neighbour, queueMove, type Row } from './grouping';

const HEIGHTS = { heading: 32, goal: 72 };
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 8,
  PageUp: -8,
  End: Infinity,
  Home: -Infinity,
};
const DRAGGED_GOAL = 'application/x-goalkeeper-goal';

export function GoalList({ rows }: { rows: Row[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const openId = useStore(navigation, openGoalId);
  const now = useNow();
  const move = useTask();
  // oxlint-disable-next-line react/incompatible-library -- it matters only to React Compiler, which is not in use
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => HEIGHTS[rows[index]!.kind],
    // A new function makes it lay the rows out again, which new rows need.
    getItemKey: useCallback((index: number) => keyOf(rows[index]!), [rows]),
    overscan: 6,
    // Without it, the first render has no rows.
    initialRect: { width: 0, height: innerHeight },
  });
  const items = virtualizer.getVirtualItems();

  const reveal = useEffectEvent((id: string | null) => {
    const index = rows.findIndex((row) => keyOf(row) === id);
    if (index >= 0) virtualizer.scrollToIndex(index === 1 ? 0 : index);
  });
  useEffect(() => reveal(openId), [openId]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    const goal = neighbour(goalsOf(rows), openId, step);
    if (goal) showGoal(goal.id);
  }

  function onDrop(event: DragEvent, target: GoalSummary): void {
    const { goals, grouped } = runtime.get();
    const goal = goals.get(event.dataTransfer.getData(DRAGGED_GOAL));
    const place = goal && queueMove(grouped, goal.id, () => grouped.waiting.filter(isQueued).indexOf(target));
    if (place) move.run(() => send('moveGoal', { id: goal.id, revision: goal.revision, ...place }));
  }

  return (
    <>
      <Refused failure={move.failure} retry={<Button onClick={move.dismiss}>Dismiss</Button>} />
      <div
        ref={scroller}
        id="goal-list"
        className="goal-list"
        role="listbox"
        aria-label="Goals"
        aria-activedescendant={items.some(({ key }) => key === openId) ? `goal-${openId}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div className="goal-list-rows" style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ index, key, start, size }) => {
            const row = rows[index]!;
            const style = { top: start, height: size };
            if (row.kind === 'heading')
              return (
                <div key={key} className="group-heading" style={style} aria-hidden>
                  {GROUPS[row.group]} <span>{row.count.toLocaleString('en')}</span>
                </div>
              );
            const { goal } = row;
            return (
              <div
                key={key}
                id={`goal-${goal.id}`}
                className="goal-row"
                role="option"
                aria-selected={goal.id === openId}
                style={style}
                onClick={() => showGoal(goal.id)}
                draggable={isQueued(goal)}
                onDragStart={(event) => event.dataTransfer.setData(DRAGGED_GOAL, goal.id)}
                onDragOver={(event) =>
                  isQueued(goal) && event.dataTransfer.types.includes(DRAGGED_GOAL) && event.preventDefault()
                }
                onDrop={(event) => onDrop(event, goal)}
              >
                <GoalRow goal={goal} now={now} />
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}

function keyOf(row: Row): string {
  return row.kind === 'goal' ? row.goal.id : `#${row.group}`;
}
