import type { Socket } from 'node:net';
import type { HostAddress } from './control/socket/address';
import { lockFolder } from './control/socket/lock';
import type { Served } from './control/socket/server';
import { startRuntime } from './runtime';
import type { Runtime, RuntimeOptions } from './runtime-api';

export interface HostOptions extends RuntimeOptions, Pick<Served, 'onOpenWindow'> {
  /** By default `app` where there is a window to open, else `serve`. */
  kind?: HostAddress['kind'];
}

/**
 * Takes the data folder's lock, starts the runtime and serves its socket. Refused as `conflict` while
 * another runtime serves the folder. A passive runtime holds the lock and serves nobody.
 */
export async function startHost({ onOpenWindow, kind, ...options }: HostOptions): Promise<Runtime> {
  const lock = await lockFolder(options.dataDir);
  const clients = new Set<Socket>();
  const turnClientsAway = (): void => {
    lock.unpublish();
    for (const client of clients) client.destroy();
  };
  const accept = (client: Socket): void => {
    clients.add(client.once('close', () => clients.delete(client)));
    client.on('error', () => client.destroy());
    // With the schemas of all commands, which a launch need not wait for.
    void import('./control/socket/server').then(({ serveClient }) =>
      serveClient(client, { runtime: starting, onOpenWindow }),
    );
  };
  const start = async (): Promise<Runtime> => {
    if (!options.passive) lock.publish(kind ?? (onOpenWindow ? 'app' : 'serve'), accept);
    return startRuntime(options);
  };

  const starting = start();
  const runtime = await starting.catch((error: unknown) => {
    turnClientsAway();
    lock.release();
    throw error;
  });
  let stopping: Promise<void> | undefined;
  const stop = async (): Promise<void> => {
    turnClientsAway();
    await runtime.stop().finally(() => lock.release());
  };
  return { ...runtime, stop: () => (stopping ??= stop()) };
}
