import { changed } from '../../src/main/goals/record';
import { settle } from '../../src/main/goals/status';
import { openConfStore } from '../../src/main/storage/conf-store';
import { DataFolder } from '../../src/main/storage/data-folder';
import { createDisk } from '../../src/main/storage/disk';
import { GoalStore } from '../../src/main/storage/goal-store';
import { FakeClock } from '../fake/clock';
import { runningGoal } from '../fake/goal';

const HOUR_MS = 3_600_000;

/** Writes a history of completed goals through the product's own store. */
export function storeFinishedGoals(dataDir: string, count: number) {
  const clock = new FakeClock();
  clock.jump(Date.now() - clock.now() - count * HOUR_MS);
  const goals = new GoalStore(new DataFolder(dataDir, createDisk(openConfStore), clock), clock);
  for (let number = 0; number < count; number++, clock.jump(HOUR_MS)) {
    const running = runningGoal({
      id: `past${number}`,
      title: `Move module ${number} to the new parser and keep its tests green`,
      directory: `/projects/project-${number % 20}`,
      usage: { tokens: 20_000 + number, cachedTokens: 90_000, cost: 0.42 },
      proof: 'checks',
      createdAt: clock.now(),
    });
    const { goal } = settle(
      running,
      null,
      'All tests pass, and the old parser is no longer imported.',
      clock.now(),
    );
    goals.commit(changed({ ...goal, unread: false, notice: null, loop: { ...goal.loop, tidy: true } }));
  }
}
