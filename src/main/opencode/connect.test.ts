import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../shared/limits';
import { streamEvents, type StreamOptions } from './common/event-stream';
import { Http } from './common/http';
import { connect } from './connect';

/** Stands in for servers that misbehave in ways that a real one cannot be made to. */
async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, username: 'opencode', password: 'hunter2', close };
}

const session = { sessionId: 'ses_1', directory: '/project' };

describe('connecting', () => {
  test.each(['1.2.0', '2.0.9', '3.0.0', '0.0.0-dev'])(
    'version %s is refused, with the supported ones',
    async (version) => {
      const endpoint = await serve((_, response) => response.end(JSON.stringify({ version })));
      await expect(connect(endpoint)).rejects.toMatchObject({
        kind: 'unsupported',
        message: expect.stringContaining(`${version} is not supported. Goalkeeper works with 1.x from 1.19`),
      });
    },
  );

  test('another web server is not taken for OpenCode', async () => {
    const endpoint = await serve((_, response) => response.end('<html></html>'));
    await expect(connect(endpoint)).rejects.toThrow('does not answer like OpenCode');
  });

  test('a closed port names the address and not the password', async () => {
    const endpoint = await serve(() => {});
    endpoint.close();
    const error = await connect(endpoint).catch((caught) => caught);
    expect(error).toMatchObject({ kind: 'unreachable', message: expect.stringContaining(endpoint.url) });
    expect(error.message).not.toContain('hunter2');
  });

  test('a connection that a starting server never answers is made again, under the path of the URL', async () => {
    const paths: unknown[] = [];
    const endpoint = await serve((request, response) => {
      if (paths.push(request.url) > 1) response.end('{"version":"1.19.5"}');
    });
    expect((await connect({ ...endpoint, url: `${endpoint.url}/under/` })).version).toBe('1.19.5');
    expect(paths).toEqual(['/under/global/health', '/under/global/health']);
  });

  describe.each(['1.19.5', '2.2.5'])('on %s', (version) => {
    test.each([404, 502, 302, 200])(
      "a proxy's page with HTTP %i is neither a deleted nor an idle session",
      async (status) => {
        const endpoint = await serve((request, response) => {
          if (request.url === '/global/health') response.end(JSON.stringify({ version }));
          else response.writeHead(status, { 'content-type': 'text/html' }).end('<html></html>');
        });
        const opencode = await connect(endpoint);
        await expect(opencode.read(session, null)).rejects.toMatchObject({ kind: 'unreachable' });
      },
    );
  });
});

describe('a request', () => {
  test('unpacks a compressed reply', async () => {
    const endpoint = await serve((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('"Grüße"')),
    );
    expect((await new Http(endpoint).request('/')).text).toBe('"Grüße"');
  });

  test.each(['identity', 'gzip'])(
    'takes no %s reply that breaks off or stalls for a whole one',
    async (packing) => {
      const endpoint = await serve((request, response) => {
        response.writeHead(200, { 'content-encoding': packing });
        response.write(
          gzipSync('[1, 2]').subarray(0, 14),
          () => request.url === '/cut' && response.destroy(),
        );
      });
      const http = new Http(endpoint);
      await expect(http.request('/cut')).rejects.toThrow('Cannot reach OpenCode');
      await expect(http.request('/stalled', { timeoutMs: 100 })).rejects.toThrow('did not answer');
    },
  );

  test('says that a server has no HTTPS', async () => {
    const endpoint = await serve(() => {});
    const url = endpoint.url.replace('http:', 'https:');
    await expect(connect({ ...endpoint, url })).rejects.toThrow(`Try ${endpoint.url}.`);
  });
});

describe('the event stream', () => {
  async function listen(listener: RequestListener, given: Partial<StreamOptions> = {}) {
    const heard: unknown[] = [];
    const error = await streamEvents(new Http(await serve(listener)), {
      path: '/event',
      signal: new AbortController().signal,
      onEvent: (event) => heard.push(event),
      onGap: () => heard.push('gap'),
      ...given,
    }).catch((caught) => caught);
    return { heard, error };
  }

  test('skips what it cannot read, tells of an event that was too large, and rejects at its end', async () => {
    const huge = `data: {"text":"${'x'.repeat(LIMITS.eventBytes * 1.2)}"}\n\n`;
    const { heard, error } = await listen((_, response) =>
      response.end(`data: {"n":1}\n\n: heartbeat\n\ndata: {broken\n\ndata: null\n\n${huge}data: {"n":2}\n\n`),
    );
    expect(heard).toEqual([{ n: 1 }, 'gap', { n: 2 }]);
    expect(error).toMatchObject({ kind: 'unreachable', message: expect.stringContaining('closed') });
  });

  test('rejects when it never opens, and when it falls silent', async () => {
    const unopened = await listen(() => {}, { openTimeoutMs: 50 });
    const silent = await listen((_, response) => response.write(': heartbeat\n\n'), { silenceMs: 50 });
    for (const { error } of [unopened, silent]) expect(error.message).toContain('did not answer');
  });

  test("rejects with its signal's reason", async () => {
    const control = new AbortController();
    const { error } = await listen((_, response) => response.write('data: {}\n\n'), {
      signal: control.signal,
      onEvent: () => control.abort('enough'),
    });
    expect(error).toBe('enough');
  });
});
