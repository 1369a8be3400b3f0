import type { Socket } from 'node:net';
import { z } from 'zod';
import { commandsOn, type CommandName } from '../../../shared/commands';
import { failureOf, parseInput, Refusal } from '../../../shared/errors';
import type { Destination } from '../../../shared/events';
import { clip } from '../../../shared/format';
import { goalIdSchema } from '../../../shared/goal';
import { LIMITS } from '../../../shared/limits';
import type { Runtime } from '../../runtime-api';
import { readLines } from './lines';
import { encode, TOO_LARGE, type Notification, type Reply, type Request } from './protocol';

export interface Served {
  /** Requests that come while it starts wait for it. */
  runtime: Promise<Runtime>;
  /** Absent where there is no desktop. */
  onOpenWindow?: (destination: Destination | null) => void;
}

/** A client that sends faster than it is served, or than it reads, is made to wait. */
const MAX_REQUESTS_UNDER_WAY = 32;

const SERVED = new Set(commandsOn('socket'));

const requestSchema = z.object({
  id: z.union([z.number(), z.string().max(200)]),
  command: z.string(),
  input: z.unknown().optional(),
});
const openWindowSchema = z.object({ goalId: goalIdSchema.optional() });

/** Answers one client until it hangs up. */
export async function serveClient(socket: Socket, served: Served): Promise<void> {
  const underWay = new Set<Promise<void>>();
  const client = new Client(socket, served);
  socket.on('error', () => socket.destroy());
  try {
    const chunks = socket.iterator({ destroyOnReturn: false });
    for await (const line of readLines(chunks, LIMITS.socketMessageBytes)) {
      if (line.trim() === '') continue;
      const answered: Promise<void> = client.answer(line).then(() => void underWay.delete(answered));
      underWay.add(answered);
      if (underWay.size >= MAX_REQUESTS_UNDER_WAY) await Promise.race(underWay);
    }
  } catch (error) {
    if (error instanceof RangeError) await client.send({ id: null, ok: false, error: TOO_LARGE });
  }
  await Promise.all(underWay);
  socket.destroySoon();
}

class Client {
  private subscribed = false;

  constructor(
    private readonly socket: Socket,
    private readonly served: Served,
  ) {}

  /** Resolves once the system has the message, or the client is gone. */
  send(message: Reply | Notification): Promise<void> {
    return new Promise((resolve) => this.socket.write(encode(message), () => resolve()));
  }

  async answer(line: string): Promise<void> {
    let id: Reply['id'] = null;
    try {
      const request = parseRequest(line);
      id = request.id;
      await this.send({ id, ok: true, value: (await this.carryOut(request)) ?? null });
    } catch (error) {
      await this.send({ id, ok: false, error: failureOf(error) });
    }
  }

  private async carryOut({ command, input = {} }: Request): Promise<unknown> {
    const runtime = await this.served.runtime;
    if (command === 'subscribe') return this.subscribe(runtime);
    if (command === 'openWindow') return this.openWindow(input);
    if (!SERVED.has(command))
      throw new Refusal(
        'not-found',
        `The running Goalkeeper has no command "${clip(command, 60)}". If you have just updated, restart it.`,
      );
    return runtime.execute(command as CommandName, input as never);
  }

  private subscribe(runtime: Runtime): void {
    if (this.subscribed || this.socket.destroyed) return;
    this.subscribed = true;
    const unsubscribe = runtime.services.events.on((event) => {
      // A client that has stopped reading must not fill this process's memory.
      if (this.socket.writableLength > LIMITS.eventBytes) this.socket.destroy();
      else void this.send({ event });
    });
    this.socket.once('close', unsubscribe);
  }

  private openWindow(input: unknown): void {
    const { goalId } = parseInput(openWindowSchema, input);
    if (!this.served.onOpenWindow)
      throw new Refusal(
        'unavailable',
        'Goalkeeper is running without a window. Stop it, then run "goalkeeper".',
      );
    this.served.onOpenWindow(goalId ? { view: 'goal', goalId } : null);
  }
}

function parseRequest(line: string): Request {
  try {
    return parseInput(requestSchema, JSON.parse(line));
  } catch {
    throw new Refusal('invalid', 'Send one line of JSON for each request: {"id", "command", "input"}.');
  }
}
