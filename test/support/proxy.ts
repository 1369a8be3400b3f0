import { once } from 'node:events';
import { createServer, request, type IncomingMessage } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import type { Endpoint } from '../../src/main/opencode/api';

/**
 * Stands between Goalkeeper and a test's OpenCode. `mute` answers with headers and then says nothing.
 * `withhold` neither passes a request on nor answers it.
 */
export async function startProxy(
  target: Endpoint,
  fault: (incoming: IncomingMessage) => 'refuse' | 'fail' | 'mute' | 'withhold' | null,
) {
  const proxy = createServer((incoming, response) => {
    const kind = fault(incoming);
    if (kind === 'refuse') return void response.writeHead(503).end();
    if (kind === 'fail')
      return void response
        .writeHead(500, { 'content-type': 'application/json' })
        .end('{"message":"A message is malformed."}');
    if (kind === 'withhold') return;
    const onward = request(
      new URL(incoming.url!, target.url),
      { method: incoming.method, headers: incoming.headers },
      (answer) => {
        response.writeHead(answer.statusCode!, answer.headers);
        if (kind === 'mute') answer.once('data', (greeting) => response.write(greeting));
        else answer.pipe(response);
      },
    );
    onward.on('error', () => response.destroy());
    response.on('close', () => onward.destroy());
    incoming.pipe(onward);
  });
  // OpenCode 1 runs commands over a WebSocket.
  proxy.on('upgrade', ({ method, url, headers }, socket) => {
    const { hostname, port } = new URL(target.url);
    const onward = connect(Number(port), hostname);
    const fields = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}`);
    onward.write([`${method} ${url} HTTP/1.1`, ...fields, '', ''].join('\r\n'));
    pipeline(socket, onward, socket, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    endpoint: { ...target, url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` },
    stop: () => proxy.close().closeAllConnections(),
  };
}
