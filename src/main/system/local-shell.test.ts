import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { isAlive, pidsIn } from '../../../test/support/processes';
import { CappedOutput } from './capped-output';
import { createLocalShell } from './local-shell';

const shell = createLocalShell({
  env: { ...process.env, OPENCODE_SERVER_PASSWORD: 'hunter22' },
  log: console,
});
const patiently = { timeout: 30_000 };
/** A child, a child that ignores SIGTERM, and a grandchild in a session of its own. */
const TREE = `sleep 600 & echo $! >>pids; (trap '' TERM; exec sleep 600) & echo $! >>pids; node detach.cjs`;
const DETACH = `const { pid } = require('child_process').spawn('sleep', ['600'], { detached: true });
require('fs').appendFileSync('pids', pid + '\\n');`;

let cwd: string;
const options = (more = {}) => ({ cwd, timeoutMs: 50_000, maxOutputChars: 1000, ...more });
const pids = () => pidsIn(join(cwd, 'pids'));
const allEnded = () => expect.poll(() => pids().filter(isAlive), patiently).toEqual([]);

beforeEach(() => {
  cwd = mkdtempSync(join(tmpdir(), 'goalkeeper-shell-'));
  writeFileSync(join(cwd, 'detach.cjs'), DETACH);
});
afterEach(() => rmSync(cwd, { recursive: true }));

test('a command gives its exit code and both streams in order, with no input and no password', async () => {
  const command = 'echo one; echo two >&2; cat; echo "$OPENCODE_SERVER_PASSWORD$ADDED"; exit 3';
  expect(await shell.run(command, options({ env: { ADDED: 'três' } }))).toEqual({
    exitCode: 3,
    timedOut: false,
    output: 'one\ntwo\ntrês\n',
    truncated: false,
  });
});

test('a missing command, program or folder is exit code 127', async () => {
  const results = [
    await shell.run('no-such-command', options()),
    await shell.exec('no-such-program', [], options()),
    await shell.run('true', options({ cwd: join(cwd, 'gone') })),
  ];
  expect(results.map(({ exitCode }) => exitCode)).toEqual([127, 127, 127]);
  expect(results[2].output).toContain('There is no folder');
});

test('a program gets exact arguments, and its output is unaltered', async () => {
  const result = await shell.exec('printf', ['%s\\0\\r\\n', '$HOME "a"'], options());
  expect(result).toMatchObject({ output: '$HOME "a"\0\r\n', stderr: '' });
});

test('a flood of output keeps its start and its end', async () => {
  const { output, truncated } = await shell.run('echo first; yes | head -c 30000000; echo last', options());
  expect(output).toMatch(/^first\n[y\n]+\[… 299\d{5} characters left out …\][y\n]+last\n$/);
  expect([truncated, output.length <= 1000]).toEqual([true, true]);
});

test('capped output does not depend on how the stream was cut into chunks', () => {
  const capped = (chunks: string[]) => {
    const output = new CappedOutput(80);
    for (const chunk of chunks) output.add(chunk);
    return output.text;
  };
  fc.assert(
    fc.property(fc.array(fc.string({ maxLength: 200, size: 'max' })), (chunks) => {
      expect(capped(chunks)).toBe(capped([chunks.join('')]));
    }),
    { seed: 1 },
  );
});

test('a time-out ends the whole tree, and keeps the output so far', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const running = shell.run(`echo begun; ${TREE}`, options({ timeoutMs: 600_000 }));
  await expect.poll(() => pids().filter(isAlive), patiently).toHaveLength(3);
  vi.advanceTimersByTime(600_000).useRealTimers();
  expect(await running).toMatchObject({
    exitCode: null,
    timedOut: true,
    output: expect.stringContaining('begun'),
  });
  await allEnded();
});

test('an abort ends the whole tree, and rejects with its reason', async () => {
  const controller = new AbortController();
  const running = shell.run(TREE, options({ signal: controller.signal }));
  await expect.poll(() => pids().filter(isAlive), patiently).toHaveLength(3);
  controller.abort(new Error('paused'));
  await expect(running).rejects.toThrow('paused');
  await allEnded();
});

test('a command that leaves a child on its pipes still returns, and the child is ended', async () => {
  const result = await shell.run('sleep 600 & echo $! >pids; echo ok', options());
  expect([result.exitCode, result.output, pids().length]).toEqual([0, 'ok\n', 1]);
  await allEnded();
});

test('a command that waits for its children does not wait for the watchdog', async () => {
  expect(await shell.run('true & wait', options())).toMatchObject({ exitCode: 0 });
});

test('the tree ends when the process that ran it is killed', async () => {
  const program = `import(${JSON.stringify(join(import.meta.dirname, 'local-shell.ts'))}).then(({ createLocalShell }) =>
    createLocalShell({ env: process.env, log: console }).run(${JSON.stringify(TREE)}, ${JSON.stringify(options())}))`;
  const owner = spawn(process.execPath, ['--import', 'tsx', '-e', program], { stdio: 'inherit' });
  await expect.poll(() => pids().filter(isAlive), patiently).toHaveLength(3);
  owner.kill('SIGKILL');
  await allEnded();
});
