import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { appCommand, sandboxRemedy } from '../../scripts/electron.js';
import { connectToHost, type HostClient } from '../main/control/socket/client';
import type { Endpoint } from '../main/opencode/api';
import { messageOf, Refusal } from '../shared/errors';
import { tailOf } from '../shared/format';
import type { Context } from './context';

const START_WAIT_MS = 90_000;
const WITHOUT_WINDOW = '"goalkeeper serve" and "goalkeeper run" need no window.';

/** Starts the app apart from this terminal, and waits until it serves the data folder. */
export async function launchApp(context: Context, server: Endpoint | null): Promise<HostClient> {
  const { dataDir } = context;
  const app = await commandFor(context, server ? ['--server', server.url] : []);
  const password = server?.password && { OPENCODE_SERVER_PASSWORD: server.password };
  const logPath = join(dataDir, 'logs', 'electron.log');
  mkdirSync(dirname(logPath), { recursive: true, mode: 0o700 });
  const log = openSync(logPath, 'w', 0o600);
  const child = spawn(app.command, app.args, {
    // It outlives this command, and must not keep the present folder from being removed.
    cwd: homedir(),
    env: { ...app.env, ...password, GOALKEEPER_DATA_DIR: dataDir },
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  await once(child, 'spawn');

  // An exit with 0 is a second instance giving way to one that is still starting.
  const failed = (): boolean => Boolean(child.exitCode || child.signalCode);
  for (
    const deadline = performance.now() + START_WAIT_MS;
    performance.now() < deadline && !failed();
    await delay(50)
  ) {
    const client = await connectToHost(dataDir);
    if (client) return client;
  }
  const said = readFileSync(logPath, 'utf8').trim();
  const cause = sandboxRemedy(said) ?? tailOf(said, 1_000);
  throw new Refusal('unavailable', `The app did not start. ${WITHOUT_WINDOW}\n${cause}`.trim());
}

async function commandFor({ root, env, output }: Context, args: string[]): ReturnType<typeof appCommand> {
  // A packaged app runs the command line on its own Electron.
  const packaged = process.versions.electron !== undefined;
  const source = packaged ? { ...env, GOALKEEPER_ELECTRON: process.execPath } : env;
  const app = await appCommand({ root, args, env: source, say: (line) => output.note(line) }).catch(
    (error: unknown) => {
      throw new Refusal('unavailable', `${messageOf(error)} ${WITHOUT_WINDOW}`);
    },
  );
  return packaged ? { ...app, args: app.args.filter((arg) => arg !== root) } : app;
}
