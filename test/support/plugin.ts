import { createParser } from 'eventsource-parser';
import { expect } from 'vitest';
import type { SessionRef } from '../../src/shared/session';
import { lockFolder } from '../../src/main/control/socket/lock';
import { serveClient } from '../../src/main/control/socket/server';
import type { TestOpenCode } from './opencode';
import { startTestRuntime } from './runtime';

/** A runtime that serves its socket, with the plugin installed in the server's private home. */
export async function startWithPlugin(server: Pick<TestOpenCode, 'env'> & Partial<TestOpenCode>) {
  const runtime = await startTestRuntime({ server: server.endpoint, env: server.env });
  const lock = await lockFolder(runtime.dataDir);
  const serve = () =>
    lock.publish('serve', (client) => void serveClient(client, { runtime: Promise.resolve(runtime) }));
  serve();
  await runtime.execute('installPlugin', {});
  return {
    ...runtime,
    /** While `during` runs, the plugin finds no Goalkeeper. */
    async whileAway(during: () => Promise<void>) {
      lock.unpublish();
      await during().finally(serve);
    },
    async dispose() {
      lock.unpublish();
      lock.release();
      await runtime.dispose();
    },
  };
}

/** A request as one of OpenCode's own interfaces would send it. */
export function post({ endpoint }: TestOpenCode, path: string, body: object) {
  return fetch(endpoint.url + path, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: authorization({ endpoint }) },
    body: JSON.stringify(body),
  });
}

function authorization({ endpoint }: Pick<TestOpenCode, 'endpoint'>) {
  return `Basic ${btoa(`${endpoint.username}:${endpoint.password}`)}`;
}

/** Types slash commands, and returns what the terminal interface would show in answer. */
export async function slashCommands(server: TestOpenCode) {
  const shown: string[] = [];
  const stopped = new AbortController();
  const events = await fetch(server.endpoint.url + (server.major === 1 ? '/global/event' : '/api/event'), {
    headers: { authorization: authorization(server) },
    signal: stopped.signal,
  });
  const parser = createParser({
    onEvent({ data }) {
      const event = JSON.parse(data);
      if (event.payload?.type === 'tui.toast.show') shown.push(event.payload.properties.message);
      if (event.type === 'rpc.goalkeeper.answered') shown.push(event.data.message);
    },
  });
  const sink = new WritableStream({ write: (chunk) => parser.feed(chunk) });
  events.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .catch(() => {});

  return {
    async type(
      { sessionId, directory }: SessionRef,
      name: string,
      text: string,
      { files = [], ...choices } = {},
    ) {
      shown.length = 0;
      if (server.major === 1) {
        const path = `/session/${sessionId}/command?directory=${encodeURIComponent(directory)}`;
        const parts = files.map(({ name: filename, ...file }) => ({ type: 'file', filename, ...file }));
        await post(server, path, { command: name, arguments: text, parts, ...choices });
      } else {
        const response = await post(server, `/api/session/${sessionId}/command`, {
          name,
          text,
          files: files.map((file) => ({ name: file.name, uri: file.url })),
        });
        if (!response.ok) return (await response.json()).message;
      }
      await expect.poll(() => shown.length).toBe(1);
      return shown[0];
    },
    stop: () => stopped.abort(),
  };
}
