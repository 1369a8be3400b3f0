import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, dirname, join, resolve } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { installedPaths } from '../../src/main/opencode/hosting/binaries';
import { listProcesses } from '../../src/main/opencode/hosting/processes';
import { findServiceProcess } from '../../src/main/opencode/hosting/service';
import { MODELS } from '../../src/sample/offline-opencode';
import { startScriptedModel } from '../../src/sample/scripted-model';
import { newMachine } from '../support/machine';
import { startOpenCode } from '../support/opencode';

const model = await startScriptedModel(({ lastUser, afterTool }) =>
  afterTool ? 'Done.' : { calls: [{ shell: lastUser }] },
);
afterAll(() => model.stop());

const choice = { agent: 'build', model: MODELS.worker, variant: null };
const pids = async (machine: ReturnType<typeof newMachine>) =>
  (await machine.servers()).map(({ pid }) => pid);

/** Starts a Goalkeeper, and kills it once its server runs: at once, or after it has connected. */
async function crashGoalkeeper(machine: ReturnType<typeof newMachine>, when: 'starting' | 'online') {
  const args = ['--import', 'tsx', 'test/support/hold-server.ts', machine.dataDir];
  const goalkeeper = spawn(process.execPath, args, {
    env: machine.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  if (when === 'online') await once(goalkeeper.stdout, 'data');
  await expect.poll(() => pids(machine)).toHaveLength(1);
  goalkeeper.kill('SIGKILL');
  await once(goalkeeper, 'exit');
  return pids(machine);
}

describe('a server of our own', () => {
  test('starts on first use, comes back when it dies, and ends on quit with all that it started', async () => {
    const machine = newMachine(1, model.url);
    await machine.install(1);
    const connections = machine.connections();
    expect(connections.list()).toMatchObject([{ id: 'local', health: 'idle', url: null }]);
    expect(await pids(machine)).toEqual([]);

    const [first, same] = await Promise.all([connections.open('local'), connections.open('local')]);
    expect(same).toBe(first);
    const { url } = connections.info('local');
    expect(connections.info('local')).toMatchObject({
      health: 'online',
      source: 'path',
      version: '1.19.5',
      remote: false,
    });
    expect(new URL(url!).hostname).toBe('127.0.0.1');
    expect((await fetch(`${url}/global/health`)).status).toBe(401);
    const passwordFile = join(machine.dataDir, 'servers', 'local.password');
    expect(statSync(passwordFile).mode & 0o777).toBe(0o600);
    expect(await connections.attachCommand('local', { directory: '/' })).not.toContain(
      readFileSync(passwordFile, 'utf8'),
    );

    const events: string[] = [];
    connections.onEvent((_, { type }) => void events.push(type));
    const [killed] = await pids(machine);
    process.kill(killed!, 'SIGKILL');
    await expect.poll(() => events).toEqual(['disconnected', 'connected']);
    expect(await pids(machine)).toEqual([expect.toSatisfy((pid) => pid !== killed)]);
    expect(connections.info('local').url).toBe(url);

    const { opencode } = await connections.open('local');
    const command = `sleep 600.${process.pid}`;
    const session = await opencode.createSession(machine.home, 'Sleep', choice);
    await opencode.send(session, { ids: opencode.newPromptIds(), text: command, choice, author: 'person' });
    const sleepers = async () => (await listProcesses()).filter(({ commandLine }) => commandLine === command);
    await expect.poll(sleepers).toHaveLength(1);
    await connections.stop();
    expect(await pids(machine)).toEqual([]);
    await expect.poll(sleepers).toEqual([]);
    await expect(connections.open('local')).rejects.toThrow('closed');
  });

  test('sees a new sign-in, without cutting the turn that is running', async () => {
    const machine = newMachine(1, model.url, { enabled_providers: ['anthropic'], snapshot: false });
    // This one needs OpenCode's list of real providers.
    delete machine.env.OPENCODE_MODELS_PATH;
    const connections = machine.connections();
    const providers = async () => {
      const { models } = await (await connections.open('local')).opencode.catalog(machine.home);
      return models.map(({ provider }) => provider);
    };
    expect(await providers()).not.toContain('anthropic');
    expect(connections.info('local').source).toBe('bundled');

    const { opencode } = await connections.open('local');
    const session = await opencode.createSession(machine.home, 'Sign in', choice);
    const signIns = join(machine.env.XDG_DATA_HOME, 'opencode', 'auth.json');
    const text = `echo '{"anthropic":{"type":"api","key":"none"}}' > ${signIns}; sleep 2`;
    await opencode.send(session, { ids: opencode.newPromptIds(), text, choice, author: 'person' });
    await expect.poll(providers, { interval: 500 }).toContain('anthropic');
    const after = await (await connections.open('local')).opencode.read(session, null);
    expect(after?.turn.state).toBe('finished');
  });

  test('is taken over after a crash in the middle of its start-up', async () => {
    const machine = newMachine(2, model.url);
    await machine.install(2);
    const survivor = await crashGoalkeeper(machine, 'starting');

    const passive = machine.connections({ passive: true });
    await passive.open('local');
    await passive.stop();
    const connections = machine.connections();
    const { opencode } = await connections.open('local');
    expect(await opencode.listSessions(machine.home)).toEqual([]);
    expect(await pids(machine)).toEqual(survivor);
    await connections.stop();
    expect(await pids(machine)).toEqual([]);
  });

  test('never shares its data between the major versions', async () => {
    const machine = newMachine(2, model.url);
    await machine.install(1);
    const [survivor] = await crashGoalkeeper(machine, 'online');

    await machine.install(2);
    const upgraded = machine.connections();
    expect((await upgraded.open('local')).opencode.version).toBe('2.2.5');
    expect(await pids(machine)).toEqual([expect.toSatisfy((pid) => pid !== survivor)]);
    await upgraded.stop();

    for (const left of [1, null] as const) {
      await machine.install(left);
      const connections = machine.connections();
      await expect(connections.open('local')).rejects.toThrow(/belongs to OpenCode 2.*put it on your PATH/);
      await connections.stop();
    }
  });

  test("is never the copy that npm puts on a script's PATH", () => {
    const { env } = newMachine(1, model.url);
    expect(existsSync('node_modules/.bin/opencode')).toBe(true);
    expect(installedPaths({ ...env, PATH: resolve('node_modules/.bin') + delimiter + env.PATH })).toEqual([]);
  });

  test.each([
    ['an unsupported version', 'echo "opencode v3.0.1"', /3\.0\.1.*1\.\d.*2\./],
    ['a broken installation', 'exit 1', /did not tell its version/],
    [
      'a server that cannot start',
      '[ "$1" = --version ] && echo 1.19.5 && exit; echo "Bad config" >&2; exit 1',
      /ended unexpectedly.*Bad config/,
    ],
  ])('is not replaced in silence by the bundled one for %s', async (_, script, message) => {
    const machine = newMachine(1, model.url);
    writeFileSync(machine.command, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const connections = machine.connections();
    await expect(connections.open('local')).rejects.toThrow(message);
    expect(connections.info('local')).toMatchObject({
      health: 'offline',
      problem: expect.stringMatching(message),
    });
  });
});

describe("the person's service", () => {
  function register(machine: ReturnType<typeof newMachine>, registration: object) {
    const path = join(machine.env.XDG_STATE_HOME, 'opencode', 'service.json');
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(registration));
  }

  test('takes the place of our server, is followed through a restart, and is left running', async () => {
    const machine = newMachine(2, model.url);
    await machine.install(2);
    // Left by a service that was killed. Its pid is another program's by now.
    register(machine, { url: model.url, pid: process.pid, password: 'old' });
    const connections = machine.connections();
    await connections.open('local');
    expect(connections.info('local').source).toBe('path');

    const service = await startOpenCode({ major: 2, modelUrl: model.url, home: machine.home, service: true });
    onTestFinished(() => service.stop());
    const online = { source: 'service', health: 'online', url: service.endpoint.url };
    await expect.poll(() => connections.info('local')).toMatchObject(online);
    expect(await pids(machine)).toEqual([]);

    const seen = new Set<string>();
    connections.changed.on(([local]) => void seen.add(`${local!.source} ${local!.health}`));
    await service.restart();
    await expect.poll(() => [...seen]).toEqual(['service offline', 'service connecting', 'service online']);
    expect(await connections.attachCommand('local', { directory: '/work', sessionId: 'ses_1' })).toBe(
      'opencode --session ses_1 /work',
    );
    await connections.stop();
    expect((await machine.connections().open('local')).opencode.version).toBe('2.2.5');
    expect(process.kill(service.pid()!, 0)).toBe(true);
  });

  async function runAsService(machine, server) {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const owner = spawn(process.execPath, ['-e', 'process.stdin.resume()', 'serve']);
    onTestFinished(() => void (server.close(), server.closeAllConnections(), owner.kill()));
    await once(owner, 'spawn');
    register(machine, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, pid: owner.pid });
  }

  test('is waited for while it starts, before it has written its file', async () => {
    const machine = newMachine(2, model.url);
    await machine.install(2);
    const starting = startOpenCode({ major: 2, modelUrl: model.url, home: machine.home, service: true });
    onTestFinished(async () => (await starting).stop());
    await expect.poll(() => findServiceProcess(machine.env)).not.toBeNull();

    const connections = machine.connections();
    await connections.open('local');
    expect(connections.info('local').source).toBe('service');
    expect(existsSync(join(machine.dataDir, 'servers'))).toBe(false);
  });

  test('is waited for while it has written its file, and is not ready', async () => {
    const machine = newMachine(2, model.url);
    let refusals = 3;
    const starting = createServer((request, response) => {
      if (refusals-- > 0) response.writeHead(503).end();
      else if (request.url === '/api/info') response.end('{"version":"2.2.5"}');
      else if (request.url === '/api/event') response.write('data: {"type":"server.connected"}\n\n');
      else response.end();
    });
    await runAsService(machine, starting);

    const connections = machine.connections();
    await connections.open('local');
    expect(connections.info('local').source).toBe('service');
  });

  test('gets no server beside it while it runs and does not answer', async () => {
    const machine = newMachine(2, model.url);
    await machine.install(2);
    await runAsService(
      machine,
      createServer((request) => request.socket.destroy()),
    );

    await expect(machine.connections().open('local')).rejects.toThrow('opencode service restart');
    expect(existsSync(join(machine.dataDir, 'servers'))).toBe(false);
  });
});
