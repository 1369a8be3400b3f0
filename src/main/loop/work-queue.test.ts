import { expect, test } from 'vitest';
import { FakeClock } from '../../../test/fake/clock';
import { sleep } from '../system/clock';
import { WorkQueue } from './work-queue';

function setUp(delays: (number | null)[] = []) {
  const clock = new FakeClock();
  const began: number[] = [];
  const queue = new WorkQueue(clock, async (_key, signal) => {
    began.push(clock.awakeMs());
    await sleep(clock, 100, signal).catch(() => {});
    return delays.shift() ?? null;
  });
  queue.open();
  return { clock, began, queue };
}

test('four marks at once cause one look, and four during it one more', async () => {
  const { clock, began, queue } = setUp();
  for (const wait of [50, 1_000]) {
    for (let i = 0; i < 4; i++) queue.mark('goal');
    await clock.run(wait);
  }
  expect(began).toEqual([0, 100]);
});

test('a look that asks for another gets it, unless a mark comes first', async () => {
  const { clock, began, queue } = setUp([500, 500]);
  queue.mark('goal');
  await clock.run(800);
  queue.mark('goal');
  await clock.run(5_000);
  expect(began).toEqual([0, 600, 800]);
});

test('lazy marks cause one look after their delay, and none where a look came first', async () => {
  const { clock, began, queue } = setUp();
  for (const delayMs of [1_000, 1_000]) queue.markWithin('goal', delayMs);
  await clock.run(2_000);
  queue.markWithin('goal', 1_000);
  queue.mark('goal');
  await clock.run(5_000);
  expect(began).toEqual([1_000, 2_000]);
});

test('a hold cuts the look short, and keeps the next one back until it ends', async () => {
  const { clock, began, queue } = setUp();
  queue.mark('goal');
  await clock.run(10);
  const held = queue.hold('goal', () => sleep(clock, 300));
  queue.mark('goal');
  await clock.run(5_000);
  await held;
  expect(began).toEqual([0, 310]);
});
