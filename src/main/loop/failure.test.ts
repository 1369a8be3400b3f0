import { expect, test } from 'vitest';
import { FakeClock } from '../../../test/fake/clock';
import { fakeDisk } from '../../../test/fake/disk';
import { runningGoal } from '../../../test/fake/goal';
import { changed } from '../goals/record';
import { OpenCodeError } from '../opencode/api';
import { DataFolder } from '../storage/data-folder';
import { GoalStore } from '../storage/goal-store';
import { afterFailedLook } from './failure';
import { newMemory } from './memory';
import { Pass } from './pass';

async function afterFailures(kind, count) {
  const clock = new FakeClock();
  const goals = new GoalStore(new DataFolder('/data', fakeDisk(), clock), clock);
  const goal = goals.commit(changed(runningGoal()));
  const pass = new Pass(
    { goals, clock, log: { warn() {} } },
    goal,
    newMemory(0),
    new AbortController().signal,
  );
  for (let i = 0; i < count; i++) await afterFailedLook(pass, new OpenCodeError(kind, 'Bad config.'));
  return goals.get(goal.id);
}

test('an outage shows as offline, however long it lasts', async () => {
  expect(await afterFailures('unreachable', 100)).toMatchObject({
    status: 'active',
    activity: { kind: 'offline' },
  });
});

test('a server that keeps refusing blocks the goal, with its answer', async () => {
  expect((await afterFailures('refused', 9)).status).toBe('active');
  expect(await afterFailures('refused', 10)).toMatchObject({
    reason: 'provider-error',
    note: expect.stringContaining('Bad config.'),
    notice: { told: false },
  });
});
