import { expect, it } from 'vitest';
import { newGoal, runningGoal, view } from '../../../test/fake/goal';
import { admit, requireOrder } from './queue';

const queued = (id: string, position: number, after?: string) => newGoal({ id, position, after });

/** Looks at each goal, as the loop does whenever one moves, and gives the order that the list shows. */
function settle(waiting) {
  const goals = [runningGoal({ id: 'busy', position: 0 }), ...waiting];
  const find = (id: string) => view(goals.find((goal) => goal.id === id));
  const queue = { goals, find, serverOf: () => 'here', maxConcurrentGoals: 1 };
  for (const _ of waiting)
    for (let index = 1; index < goals.length; index++) goals[index] = admit(goals[index], queue);
  return goals.sort((a, b) => a.position - b.position).map(({ id }) => id);
}

it('puts a goal, and those that follow it, right behind the goal that it follows', () => {
  const goals = [
    queued('third', 1, 'second'),
    queued('second', 2, 'first'),
    queued('first', 3),
    queued('last', 4),
  ];
  expect(settle(goals)).toEqual(['busy', 'first', 'second', 'third', 'last']);
});

it('refuses a move past the goal that it follows, or past its follower', () => {
  const [first, second] = [queued('first', 1), queued('second', 2, 'first')];
  expect(() => requireOrder(second, 0.5, [first, second])).toThrow('cannot go ahead');
  expect(() => requireOrder(first, 3, [first, second])).toThrow('cannot go behind');
});
