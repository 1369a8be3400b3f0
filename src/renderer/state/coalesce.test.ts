import { expect, test, vi } from 'vitest';
import { coalesce } from './coalesce';

test('a burst of calls during a run causes exactly one more, after the rest', async () => {
  vi.useFakeTimers();
  const work = vi.fn(async () => {});
  const ask = coalesce(work, 250);
  for (let call = 0; call < 100; call++) ask();
  await vi.advanceTimersByTimeAsync(249);
  expect(work).toHaveBeenCalledTimes(1);
  await vi.runAllTimersAsync();
  expect(work).toHaveBeenCalledTimes(2);
  vi.useRealTimers();
});
