import { expect, test } from 'vitest';
import { newGoal, NOW, runningGoal } from '../../../test/fake/goal';
import { edit, pause, requireRevision, resume } from './commands';
import { count } from './ledger';
import { positionBefore, requireNoCircle, whyQueued } from './queue';
import type { GoalRecord } from './record';
import { settle } from './status';

const daily = { limit: null, othersCost: 0 };
const spend = (goal: GoalRecord, tokens: number) =>
  count(goal, [{ id: 'root', role: 'worker', busy: true, usage: { tokens, cachedTokens: 0, cost: 0 } }], NOW);

test('bookkeeping leaves a command fresh, and another command makes it stale', () => {
  const goal = runningGoal();
  expect(() => requireRevision(spend(goal, 10), goal.revision)).not.toThrow();
  expect(() => requireRevision(edit(goal, { objective: 'New.' }).goal, goal.revision)).toThrow(/has changed/);
});

test('pause owes an abort only where the goal has prompted', () => {
  expect(pause(runningGoal(), 'user', NOW).goal.loop.abortOwedSince).toBe(NOW);
  expect(pause(runningGoal({ rounds: 0 }), 'user', NOW).goal.loop.abortOwedSince).toBeNull();
});

test('resume grants a new allowance and resets the streaks, but needs a spent budget raised', () => {
  const limited = edit(runningGoal({ rounds: 7 }, { streaks: { errors: 1, blocked: 2, stalled: 2 } }), {
    limits: { tokens: 100 },
  }).goal;
  const stopped = settle(spend(limited, 120), 'tokens', '', NOW).goal;
  expect(() => resume(stopped, daily, NOW)).toThrow(/Change that budget/);
  expect(resume(edit(stopped, { limits: { tokens: null } }).goal, daily, NOW).goal).toMatchObject({
    status: 'active',
    roundsAtResume: 7,
    usage: { tokens: 120 },
    loop: { due: { cause: 'resume' }, streaks: { errors: 0, blocked: 0, stalled: 0 } },
  });
});

test('a complete goal is read-only', () => {
  const { goal } = settle(runningGoal(), null, '', NOW);
  expect(() => edit(goal, { objective: 'More.' })).toThrow(/read-only/);
  expect(() => resume(goal, daily, NOW)).toThrow(/read-only/);
  expect(() => pause(goal, 'user', NOW)).toThrow(/is complete/);
});

const why = (goal: GoalRecord, others: GoalRecord[], maxConcurrentGoals = 8) =>
  whyQueued(goal, {
    goals: [goal, ...others],
    find: (id) => others.find((other) => other.id === id) ?? null,
    maxConcurrentGoals,
  });

test('two goals never work in one folder, or one below it, unless the person says so', () => {
  const running = [runningGoal({ id: 'first' })];
  expect(why(newGoal({ directory: '/project/lib' }), running)).toMatch(/same folder/);
  expect(why(newGoal({ directory: '/project-two' }), running)).toBeNull();
  expect(why(newGoal({ shareFolder: true }), running)).toBeNull();
  expect(why(newGoal({ connectionId: 'server' }), running)).toBeNull();
});

test('the last place goes to the goal ahead, unless that one cannot start', () => {
  const goal = newGoal({ position: 2 });
  const ahead = newGoal({ id: 'ahead', directory: '/other' });
  expect(why(goal, [ahead], 1)).toMatch(/free place/);
  expect(why(goal, [{ ...ahead, after: 'cleared' }], 1)).toBeNull();
  expect(why({ ...goal, position: positionBefore(ahead, [ahead, goal]) }, [ahead], 1)).toBeNull();
});

test('a goal behind one that did not complete says why, and circles are refused', () => {
  const first = settle(runningGoal({ id: 'first' }), 'stalled', '', NOW).goal;
  const second = newGoal({ after: 'first' });
  expect(why(second, [first])).toMatch(/has stopped \(stalled\)/);
  expect(() => requireNoCircle('first', second.id, [first, second])).toThrow(/each other/);
});
