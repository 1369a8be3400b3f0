import { expect, test } from 'vitest';
import { NOW, runningGoal } from '../../../../test/fake/goal';
import { DEFAULT_SETTINGS } from '../../../shared/settings';
import { edit } from '../edit';
import { goOnWith, usableFallbacks } from '../turn/attempts';
import { withDefaults } from './defaults';
import { templateOf } from './template';

const PRICED = runningGoal().brief.worker;
const LOCAL = { ...PRICED, model: 'local/small', priced: false };
const place = { id: 'abcd', connectionId: 'local', directory: '/project', position: 1, sessionId: 'session' };
const start = (given = {}, settings = {}) =>
  withDefaults(
    { ...place, objective: 'Fix it', worker: PRICED, sessionChoice: null, ...given },
    { ...DEFAULT_SETTINGS, ...settings },
    NOW,
  );
const budgetOf = ({ brief: { limits } }: ReturnType<typeof start>) => [limits.cost, limits.tokens];

test.each([
  [{}, {}, [25, null]],
  [{ limits: { maxRounds: 3, tokens: null, timeMs: null } }, {}, [25, null]],
  [{}, { dailyCostBudget: 100 }, [25, null]],
  [{ worker: LOCAL }, {}, [null, 10_000_000]],
  [{ limits: { cost: 80 } }, {}, [80, null]],
  [{ limits: { tokens: 500 } }, {}, [null, 500]],
  [{}, { timeBudget: 60_000 }, [null, null]],
  [{ limits: { cost: null } }, {}, [null, null]],
  [{ worker: LOCAL, limits: { cost: null } }, {}, [null, null]],
  [{ worker: LOCAL, limits: { tokens: null } }, {}, [null, null]],
  [{}, { defaultBudget: false }, [null, null]],
])('a start with %j and the settings %j has the budget %j', (given, settings, budget) =>
  expect(budgetOf(start(given, settings))).toEqual(budget),
);

test('the default budget follows the goal to a model with no price, and back', () => {
  const goal = start({ fallbacks: [LOCAL] });
  expect(usableFallbacks(goal, { limit: null, othersCost: 0 })).toMatchObject([{ model: LOCAL.model }]);
  const onFallback = goOnWith(goal, LOCAL, 'An outage.', NOW).goal;
  expect(budgetOf(onFallback)).toEqual([null, 10_000_000]);
  expect(budgetOf(goOnWith(onFallback, PRICED, 'It is back.', NOW).goal)).toEqual([25, null]);
  expect(budgetOf(edit(goal, { worker: LOCAL }, NOW).goal)).toEqual([null, 10_000_000]);
  expect(budgetOf(edit(goal, { worker: LOCAL, limits: { tokens: 9 } }, NOW).goal)).toEqual([null, 9]);
});

test('a budget that the person raises is theirs, and no change of model replaces it', () => {
  const raised = edit(start(), { limits: { cost: 40 } }, NOW).goal;
  expect(budgetOf(goOnWith(raised, PRICED, 'A fresh session.', NOW, 'next').goal)).toEqual([40, null]);
  expect(() => edit(raised, { worker: LOCAL }, NOW)).toThrow('has no price');
});

test.each([
  ['the default budget', {}],
  ['no budget, as older releases stored it', { limits: { cost: null } }],
])('a goal like one with %s gets the default for its own model', (_, given) => {
  const { limits } = templateOf(start(given)).terms;
  expect(budgetOf(start({ limits }))).toEqual([25, null]);
  expect(budgetOf(start({ limits, worker: LOCAL }))).toEqual([null, 10_000_000]);
  expect(budgetOf(start({ limits }, { costBudget: 4 }))).toEqual([4, null]);
});

test.each([
  [{ limits: { timeMs: 60_000 } }, { timeMs: null }, {}, [25, null]],
  [{ limits: { tokens: 9 } }, { tokens: null }, {}, [25, null]],
  [{ worker: LOCAL, limits: { timeMs: 60_000 } }, { timeMs: null }, {}, [null, 10_000_000]],
  [{ limits: { timeMs: 60_000, tokens: 9 } }, { timeMs: null }, {}, [null, 9]],
  [{ limits: { timeMs: 60_000 } }, { timeMs: null, cost: null }, {}, [null, null]],
  [{ limits: { timeMs: 60_000 } }, { timeMs: null }, { defaultBudget: false }, [null, null]],
  [{ worker: LOCAL }, { cost: null }, {}, [null, null]],
  [{ limits: { cost: null } }, { timeMs: null, maxRounds: 3 }, {}, [null, null]],
])(
  'a goal with %j, edited to %j under the settings %j, has the budget %j',
  (given, limits, settings, budget) =>
    expect(budgetOf(edit(start(given), { limits }, NOW, { ...DEFAULT_SETTINGS, ...settings }).goal)).toEqual(
      budget,
    ),
);

test('the default that takes the place of a last budget is in the timeline, and follows the model', () => {
  const { goal, events } = edit(start({ limits: { tokens: 9 } }), { limits: { tokens: null } }, NOW);
  expect(events).toMatchObject([{ type: 'edited', defaultBudget: true }]);
  expect(budgetOf(edit(goal, { worker: LOCAL }, NOW).goal)).toEqual([null, 10_000_000]);
});
