import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Endpoint } from '../../src/main/opencode/api';
import { offlineEnv } from '../../src/sample/offline-opencode';
import { opencodeBinary } from './binaries';

export const VERSIONS = [1, 2] as const;

/** Both in `npm run test:long`. `npm test` has time for one, which the suite names. */
export const versions = (inShortRun: 1 | 2) => (process.env.LONG_RUN ? VERSIONS : [inShortRun]);

export interface OpenCodeOptions {
  major: 1 | 2;
  modelUrl: string;
  /** Merged into the offline configuration. */
  config?: Record<string, unknown>;
  env?: Record<string, string>;
  /** A temporary folder that `stop` removes, unless given. */
  home?: string;
  /** Random unless given. Null leaves a 1.x server open. */
  password?: string | null;
  /** Runs 2.x as the shared background service, which resumes cut turns. */
  service?: boolean;
}

export type TestOpenCode = Awaited<ReturnType<typeof startOpenCode>>;

/** A real OpenCode on loopback, with a private home and no model but the scripted one. */
export async function startOpenCode(options: OpenCodeOptions) {
  const { major, modelUrl, config, password = randomUUID() } = options;
  const binary = await opencodeBinary(major);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'goalkeeper-opencode-')));
  const home = options.home ?? join(scratch, 'home');
  const env = {
    ...offlineEnv({ major, home, modelUrl, config }),
    ...(password !== null && { OPENCODE_SERVER_PASSWORD: password, OPENCODE_PASSWORD: password }),
    ...options.env,
  };
  const port = await freePort();
  const endpoint: Endpoint = { url: `http://127.0.0.1:${port}`, username: 'opencode', password };
  const args = ['serve', '--hostname', '127.0.0.1', '--port', String(port)];
  if (options.service) args.push('--service');
  let server = await launch(binary, args, env, home);
  if (options.service) endpoint.password = await servicePassword(home);

  return {
    major,
    endpoint,
    env,
    binary,
    home,
    pid: () => server.pid,
    /** What the present process has printed. */
    output: () => server.output(),
    /** A new git repository with these files committed. `stop` removes it. */
    project: (files: Record<string, string> = {}) => createProject(scratch, files),
    kill: (signal: NodeJS.Signals = 'SIGKILL') => server.kill(signal),
    /** Kills it if it still runs, and starts it again with the same address and data. */
    async restart() {
      await server.kill('SIGKILL');
      server = await launch(binary, args, env, home);
    },
    async stop() {
      await server.kill('SIGKILL');
      await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

async function launch(binary: string, args: string[], env: Record<string, string>, cwd: string) {
  const child = spawn(binary, args, { env, cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const killNow = () => child.kill('SIGKILL');
  process.once('exit', killNow);
  const exited = once(child, 'exit').finally(() => process.off('exit', killNow));
  let output = '';
  await new Promise<void>((resolve, reject) => {
    const collect = (chunk: Buffer) => {
      output = (output + chunk.toString()).slice(-20_000);
      if (output.includes('server listening on')) resolve();
    };
    child.stdout.on('data', collect);
    child.stderr.on('data', collect);
    exited.then(() => reject(new Error(`OpenCode ended before it listened:\n${output}`)), reject);
  });
  return {
    pid: child.pid,
    output: () => output,
    async kill(signal: NodeJS.Signals) {
      child.kill(signal);
      await exited;
    },
  };
}

/** The service makes up its own, and registers it as it starts to listen. */
async function servicePassword(home: string): Promise<string> {
  const file = join(home, '.local', 'state', 'opencode', 'service.json');
  for (let tries = 0; !existsSync(file) && tries < 600; tries++) await delay(50);
  return JSON.parse(readFileSync(file, 'utf8')).password;
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export function createProject(parent: string, files: Record<string, string>) {
  const directory = mkdtempSync(join(parent, 'project-'));
  // OpenCode names a project after its first commit, so each gets a different one.
  for (const [path, content] of Object.entries({ 'README.md': `# ${randomUUID()}\n`, ...files })) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  const identity = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
  ];
  const git = (...args: string[]) => execFileSync('git', [...identity, ...args], { cwd: directory });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--quiet', '--message=Start');
  return directory;
}
