import { once } from 'node:events';
import { connect, type Socket } from 'node:net';

const NOBODY_LISTENS = new Set(['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK']);

/** Null where nothing listens. Any other failure says nothing about that, and is thrown. */
export async function dial(path: string): Promise<Socket | null> {
  const socket = connect({ path });
  try {
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (NOBODY_LISTENS.has((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}
