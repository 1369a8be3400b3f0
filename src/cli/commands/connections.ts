import type { Command } from 'commander';
import type { ConnectionInfo } from '../../shared/connection';
import { Refusal } from '../../shared/errors';
import type { Tone } from '../../shared/status';
import type { Context } from '../context';
import { findConnection } from '../input/place';
import { readText } from '../input/text';
import { withHost } from '../reach';
import { indent, lines, table, type Style } from '../views/style';

interface AddFlags {
  name?: string;
  passwordStdin?: boolean;
  allowPlainHttp?: boolean;
}

const HEALTH: Record<ConnectionInfo['health'], [Tone, string]> = {
  idle: ['quiet', 'Not in use'],
  connecting: ['running', 'Connecting'],
  online: ['done', 'Online'],
  offline: ['failed', 'Offline'],
};

const PASSWORD_STORES = {
  keychain: 'password in the keychain',
  file: 'password in a file that only you can read',
};

export function addConnectionCommands(program: Command, context: Context): void {
  const connection = program.command('connection').description('use OpenCode servers on other machines');

  connection
    .command('add <url>')
    .description('add a server; its password comes from OPENCODE_SERVER_PASSWORD')
    .option('--name <name>', 'what --connection calls it')
    .option('--password-stdin', 'read the password from stdin instead')
    .option('--allow-plain-http', 'send the password to another machine unencrypted')
    .action((url: string, flags: AddFlags) => add(context, url, flags));

  connection
    .command('list')
    .description('list the servers and their health')
    .action(() =>
      withHost(context, 'passive', async ({ execute }) =>
        context.output.result(await execute('listConnections', {}), connectionsView),
      ),
    );

  connection
    .command('remove <name>')
    .description('forget a server and its password')
    .action((typed: string) =>
      withHost(context, 'passive', async ({ execute }) => {
        const found = findConnection(await execute('listConnections', {}), typed);
        await execute('removeConnection', { connectionId: found.id });
        context.output.result(found, ({ name }) => `Removed the connection ${name}.`);
      }),
    );
}

async function add(
  context: Context,
  url: string,
  { name, passwordStdin, allowPlainHttp }: AddFlags,
): Promise<void> {
  // Never a flag's value, which other users could read in the list of processes.
  const password = passwordStdin
    ? (await readText('-')).replace(/\r?\n$/, '')
    : context.env.OPENCODE_SERVER_PASSWORD;
  const added = await withHost(context, 'passive', ({ execute }) =>
    execute('addConnection', { url, name, password: password || undefined, allowPlainHttp }),
  ).catch((error: unknown) => {
    const inClear = error instanceof Refusal && error.code === 'forbidden';
    throw inClear
      ? new Refusal('forbidden', `${error.message} To send it all the same, add --allow-plain-http.`)
      : error;
  });
  context.output.result(added, (plain, style) => connectionsView([plain], style));
}

function connectionsView(connections: ConnectionInfo[], style: Style): string {
  const rows = table(
    connections.map(({ id, name, health, url, version, passwordStore }) => [
      style.bold(id),
      name,
      style.marked(...HEALTH[health]),
      style.dim(
        [url, version && `OpenCode ${version}`, passwordStore && PASSWORD_STORES[passwordStore]]
          .filter(Boolean)
          .join(', '),
      ),
    ]),
  );
  return lines(...connections.flatMap(({ problem }, index) => [rows[index], problem && indent(problem)]));
}
