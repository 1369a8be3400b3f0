import { afterEach, expect, test, vi } from 'vitest';
import { createSystemClock } from './system-clock';

afterEach(() => void vi.useRealTimers());

const EIGHT_HOURS = 8 * 3_600_000;

test.each([
  ['stands still', 0],
  ['runs on', EIGHT_HOURS],
])('a sleep wakes the loop and is not working time, where the monotonic clock %s', (_name, skippedMs) => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  const monotonic = vi.spyOn(performance, 'now').mockReturnValue(0);
  const onWake = vi.fn();
  const clock = createSystemClock(onWake);
  monotonic.mockReturnValue(5_000);
  vi.advanceTimersByTime(5_000);
  expect([clock.awakeMs(), onWake.mock.calls.length]).toEqual([5_000, 0]);

  vi.setSystemTime(Date.now() + EIGHT_HOURS);
  monotonic.mockReturnValue(10_000 + skippedMs);
  vi.advanceTimersByTime(5_000);

  expect(onWake).toHaveBeenCalledOnce();
  expect(clock.awakeMs()).toBeLessThanOrEqual(20_000);
  monotonic.mockRestore();
});
