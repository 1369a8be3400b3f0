import { on, once } from 'node:events';
import WebSocket from 'ws';
import type { Http } from '../common/http';
import { dataOf, type Client } from './client';

/**
 * A terminal keeps only its last 2 MB, and nothing once its process ends. So the script waits for a line from
 * the socket before it starts, and lingers afterwards. Both waits end by themselves, should Goalkeeper die.
 */
const GATE = '(sleep 30; kill $$) & read -r _; kill $!; sh -c "$1"; echo "$2"; sleep 30';

const END_MARK = '@terminal-done';

/** Runs a script in one of the server's terminals, the only way that 1.x has to run a command outside a session. */
export async function runInTerminal(
  client: Client,
  http: Http,
  script: string,
  signal: AbortSignal,
): Promise<string> {
  // Through `env`, because OpenCode adds `-l` to the arguments of a shell.
  const args = ['sh', '-c', GATE, 'sh', script, END_MARK];
  const { id } = await dataOf(client.pty.create({ command: 'env', args, title: 'Goalkeeper' }));
  const url = `${http.url.replace(/^http/, 'ws')}/pty/${id}/connect`;
  const socket = new WebSocket(url, { headers: http.headers, handshakeTimeout: 30_000 });
  // Ending a socket that is still connecting is an error too, and by then nobody listens.
  socket.on('error', () => {});
  try {
    const frames = on(socket, 'message', { signal, close: ['close'] }) as AsyncIterable<[Buffer, boolean]>;
    await once(socket, 'open', { signal });
    socket.send('\n');
    const chunks: string[] = [];
    let end = '';
    for await (const [frame, isControl] of frames) {
      if (isControl) continue;
      chunks.push(frame.toString());
      end = end.slice(-END_MARK.length) + frame.toString();
      if (end.includes(END_MARK)) return chunks.join('');
    }
    throw new Error('the terminal closed before the command ended');
  } catch (error) {
    throw http.explain(error);
  } finally {
    socket.terminate();
    // Where this fails the server is gone, and the script's own time-out ends the command.
    await client.pty.remove({ ptyID: id }).catch(() => {});
  }
}
