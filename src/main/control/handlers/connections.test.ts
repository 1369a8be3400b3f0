import { expect, test, vi } from 'vitest';
import { connectionHandlers } from './connections';

test('a password waits for consent before it goes over plain HTTP', async () => {
  const add = vi.fn();
  const { addConnection } = connectionHandlers({ connections: { add } });
  const input = { url: 'http://me:secret@box.invalid' };
  expect(() => addConnection({ ...input, allowPlainHttp: false })).toThrow(
    expect.objectContaining({ code: 'forbidden' }),
  );
  expect(add).not.toHaveBeenCalled();
  await addConnection({ ...input, allowPlainHttp: true });
  expect(add).toHaveBeenCalledOnce();
});
