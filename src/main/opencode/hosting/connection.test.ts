import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Connection } from './connection';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

/** A connection to a server that the test turns on and off. */
function setUp() {
  const server = { up: true, tries: [] as number[], streams: 0, cut: () => {} };
  const subscribe = (listener, signal: AbortSignal) =>
    new Promise((_, reject) => {
      server.streams++;
      server.cut = () => reject(new Error('The stream ended.'));
      signal.addEventListener('abort', () => reject(signal.reason));
      listener({ type: 'connected' });
    }).finally(() => server.streams--);
  const acquire = async () => {
    server.tries.push(Date.now());
    if (!server.up) throw new Error('It is down.');
    return { opencode: { subscribe }, endpoint: {}, source: 'service' };
  };
  const after = (delayMs: number, run: () => void) => {
    const timer = setTimeout(run, delayMs);
    return () => clearTimeout(timer);
  };
  const parts = {
    clock: { now: () => Date.now(), awakeMs: () => Date.now(), after },
    log: { info() {}, warn() {} },
  };
  const connection = new Connection(parts, { id: 'a', name: 'A' }, { acquire, release: async () => {} });
  const events: string[] = [];
  connection.events.on(({ type }) => void events.push(type));
  return { server, connection, events };
}

test('an online connection opens with no request and keeps no timer', async () => {
  const { server, connection } = setUp();
  expect(await connection.open()).toBe(await connection.open());
  expect([server.tries.length, vi.getTimerCount()]).toEqual([1, 0]);
});

test('it backs off, rejects at once meanwhile, and stops trying when nothing asks for it', async () => {
  const { server, connection } = setUp();
  server.up = false;
  await expect(connection.open()).rejects.toMatchObject({ kind: 'unreachable', message: 'It is down.' });
  await expect(connection.open()).rejects.toThrow('It is down.');
  expect(connection.info).toMatchObject({ health: 'offline', retryAt: 250 });
  await vi.runAllTimersAsync();
  expect(server.tries.slice(0, 9)).toEqual([0, 250, 750, 1_750, 3_750, 7_750, 15_750, 30_750, 45_750]);
  expect(connection.info).toMatchObject({ health: 'offline', retryAt: null });
  server.up = true;
  await connection.open();
  expect(connection.info).toMatchObject({ health: 'online', problem: null });
});

test('a lost stream is opened again unasked, also after a long quiet', async () => {
  const { server, connection, events } = setUp();
  await connection.open();
  await vi.advanceTimersByTimeAsync(3_600_000);
  server.cut();
  await vi.advanceTimersByTimeAsync(250);
  expect(events).toEqual(['connected', 'disconnected', 'connected']);
});

test('waking replaces the stream, and closing ends it for good', async () => {
  const { server, connection, events } = setUp();
  await connection.open();
  connection.wake();
  await connection.open();
  expect([server.tries.length, server.streams, events]).toEqual([2, 1, ['connected', 'connected']]);
  connection.wake();
  const waiting = expect(connection.open()).rejects.toThrow('closed');
  await connection.close();
  await waiting;
  expect([server.streams, vi.getTimerCount()]).toEqual([0, 0]);
});
