import { posix, resolve, win32 } from 'node:path';
import { Option, type Command } from 'commander';
import type { Endpoint } from '../../main/opencode/api';
import { parseAddress } from '../../main/opencode/hosting/address';
import type { ConnectionInfo } from '../../shared/connection';
import { Refusal } from '../../shared/errors';
import { LOCAL_CONNECTION } from '../../shared/goal';
import { onlyMatch } from '../find-goal';
import type { Host } from '../reach';
import { expandHome } from './text';
import { named } from './values';

/** Which OpenCode, and which of its folders. */
export interface PlaceFlags {
  dir?: string;
  connection?: string;
  server?: string;
}

export function addPlaceFlags(command: Command): Command {
  return command
    .option('--dir <folder>', 'the folder to work in (default: this one)')
    .option('--connection <name>', 'a server from "goalkeeper connection list"');
}

export function addServerFlag(command: Command): Command {
  return command.addOption(
    new Option('--server <url>', 'use this OpenCode server, with OPENCODE_SERVER_PASSWORD').conflicts(
      'connection',
    ),
  );
}

export function serverOf({ server }: PlaceFlags, env: NodeJS.ProcessEnv): Endpoint | null {
  if (server === undefined) return null;
  const { url, username, password } = named('--server', parseAddress, server);
  return {
    url,
    username: env.OPENCODE_SERVER_USERNAME || username,
    password: password ?? (env.OPENCODE_SERVER_PASSWORD || null),
  };
}

export async function placeOf(
  host: Host,
  flags: PlaceFlags,
): Promise<{ connectionId: string; directory: string }> {
  const connectionId = await connectionOf(host, flags);
  const elsewhere = flags.server !== undefined || connectionId !== LOCAL_CONNECTION;
  const directory = fullPath('--dir', flags.dir ?? '.');
  return { connectionId, directory: elsewhere ? directory : resolve(directory) };
}

/** A server may run another system, whose full paths look relative here. Those stay as they are. */
export function fullPath(flag: string, typed: string): string {
  const folder = expandHome(typed);
  if (folder.trim() === '') throw new Refusal('invalid', `${flag} is empty. Name a folder.`);
  return posix.isAbsolute(folder) || win32.isAbsolute(folder) ? folder : resolve(folder);
}

export function findConnection(connections: ConnectionInfo[], typed: string): ConnectionInfo {
  const wanted = typed.trim().toLowerCase();
  return (
    connections.find(({ id, name, url }) => [id, name, url].some((each) => each?.toLowerCase() === wanted)) ??
    onlyMatch(connections, wanted, 'connection', 'goalkeeper connection list')
  );
}

async function connectionOf({ execute, kind }: Host, { connection, server }: PlaceFlags): Promise<string> {
  if (connection !== undefined) return findConnection(await execute('listConnections', {}), connection).id;
  if (server === undefined || kind === 'own' || kind === 'passive') return LOCAL_CONNECTION;
  const { url } = named('--server', parseAddress, server);
  const known = (await execute('listConnections', {})).find((each) => each.url === url);
  if (known) return known.id;
  throw new Refusal(
    'conflict',
    `Goalkeeper is already running, and does not know ${url}. Add it with "goalkeeper connection add ${url}".`,
  );
}
