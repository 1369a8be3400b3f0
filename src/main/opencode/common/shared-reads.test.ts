import { expect, test } from 'vitest';
import { SharedReads } from './shared-reads';

test('calls during a read share the next one, also where the first fails', async () => {
  let requests = 0;
  const reads = new SharedReads(async () => {
    if (++requests === 1) throw new Error('Lost.');
    return requests;
  });
  const answers = await Promise.allSettled(['a', 'a', 'a'].map((key) => reads.get(key)));
  expect(answers).toMatchObject([{ status: 'rejected' }, { value: 2 }, { value: 2 }]);
  expect(await reads.get('a')).toBe(3);
});
