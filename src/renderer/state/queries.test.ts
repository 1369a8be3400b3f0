import { QueryObserver } from '@tanstack/react-query';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { invalidateFor, queryClient } from './queries';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  queryClient.clear();
  vi.useRealTimers();
});

const queryKey = ['getLive', { id: 'a' }];

test('a burst of events during a read causes exactly one more, after the interval', async () => {
  const queryFn = vi.fn(async () => []);
  new QueryObserver(queryClient, { queryKey, queryFn }).subscribe(() => {});
  for (let event = 0; event < 100; event++) invalidateFor({ type: 'live', goalId: 'a' });
  await vi.advanceTimersByTimeAsync(249);
  expect(queryFn).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(queryFn).toHaveBeenCalledTimes(2);
});

test('an answer that is off screen is dropped by an event about its goal, and by no other', () => {
  queryClient.setQueryData(queryKey, []);
  invalidateFor({ type: 'live', goalId: 'b' });
  expect(queryClient.getQueryData(queryKey)).toEqual([]);
  invalidateFor({ type: 'goals', changed: [], removed: ['a'], costToday: 0 });
  expect(queryClient.getQueryData(queryKey)).toBeUndefined();
});
