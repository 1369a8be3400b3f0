import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Emitter } from '../../system/emitter';
import { HostClient } from './client';
import { readLines } from './lines';
import { encode } from './protocol';
import { serveClient } from './server';

const TIMELINE = [{ type: 'prompted' }, { type: 'answered' }, { type: 'settled' }];

/** A socket to a runtime that has one timeline, and echoes all else. */
async function dial() {
  const execute = async (name: string, input: unknown) => (name === 'getTimeline' ? TIMELINE : input);
  const runtime = Promise.resolve({ execute, services: { events: new Emitter() } } as never);
  const server = createServer((client) => void serveClient(client, { runtime })).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const socket = connect((server.address() as AddressInfo).port, '127.0.0.1');
  onTestFinished(() => void (socket.destroy(), server.close()));
  return socket;
}

test('a request of several megabytes arrives whole, even where a cut splits a character', async () => {
  const client = new HostClient(await dial(), {} as never);
  const input = { id: 'goal1', text: '😀"a'.repeat(500_000) };
  expect((await client.execute('sendMessage', input)).text === input.text).toBe(true);
  await expect(client.execute('sendMessage', { ...input, text: 'x'.repeat(17e6) })).rejects.toThrow(
    /over 16 MB/,
  );
});

test("today's follower gets the whole timeline", async () => {
  const client = new HostClient(await dial(), {} as never);
  await client.subscribe(() => {});
  expect(await client.execute('getTimeline', { id: 'goal1' })).toEqual(TIMELINE);
});

test('a follower of 0.1.0 gets only the entries that it knows', async () => {
  const socket = await dial();
  const replies = readLines(socket);
  socket.write(encode({ id: 1, command: 'subscribe', input: {} }));
  await replies.next();
  socket.write(encode({ id: 2, command: 'getTimeline', input: { id: 'goal1' } }));
  expect(JSON.parse((await replies.next()).value).value).toEqual([TIMELINE[0], TIMELINE[2]]);
});
