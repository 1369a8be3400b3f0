import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { standingShells } from './standing-shells';

function newShells() {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "goalkeeper it's ")));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const start = standingShells({ PATH: process.env.PATH, KEPT: 'kept', DROPPED: 'dropped' });
  const run = (words: string[], options = {}) => start(words, { cwd, timeoutMs: 60_000, ...options });
  const text = async (script: string, options = {}) =>
    String((await run(['sh', '-c', script], options)).stdout);
  return { cwd, run, text };
}

test('bytes, arguments and the exit code pass unchanged', async () => {
  const { run } = newShells();
  const input = Buffer.concat([
    Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
    Buffer.from('\0' + '12'),
  ]);
  expect(await run(['cat'], { input })).toEqual({ exitCode: 0, stdout: input, stderr: '', timedOut: false });
  const word = `a 'b' "c" $(echo d) \`e\` \\ ; é\n`;
  expect(String((await run(['printf', '%s', word])).stdout)).toBe(word);
  const long = await run(['sh', '-c', 'head -c 3000000 /dev/zero; printf no >&2; exit 3']);
  expect([long.stdout.length, long.stderr, long.exitCode]).toEqual([3_000_000, 'no', 3]);
  expect((await run(['cat'])).stdout).toHaveLength(0);
  expect(await run(['no-such-program'])).toMatchObject({ exitCode: 127 });
  expect(await run(['sh', '-c', 'kill -9 $$'])).toMatchObject({ exitCode: null });
});

test('a shell is used again, and keeps nothing of the last program', async () => {
  const { cwd, text } = newShells();
  const script = 'echo "$KEPT $DROPPED $ADDED $(pwd) $PPID"';
  const first = await text(script, { env: { DROPPED: undefined, ADDED: 'a b' } });
  const shell = first.split(' ').at(-1);
  expect(first).toBe(`kept  a b ${cwd} ${shell}`);
  expect(await text(script, { cwd: '/' })).toBe(`kept dropped  / ${shell}`);
});

test('a time-out or an abort ends the program, and a shell that has died is replaced', async () => {
  const { cwd, run, text } = newShells();
  expect(await run(['sleep', '600'], { timeoutMs: 20 })).toMatchObject({ exitCode: null, timedOut: true });

  const aborting = new AbortController();
  const running = text('echo $$ > pid; exec sleep 600', { signal: aborting.signal });
  const pid = () => readFileSync(join(cwd, 'pid'), 'utf8').trim();
  await expect.poll(pid, { timeout: 30_000 }).toMatch(/\d/);
  aborting.abort(new Error('Stopped'));
  await expect(running).rejects.toThrow('Stopped');
  await expect.poll(() => text(`cat /proc/${pid()}/cmdline`), { timeout: 30_000 }).toBe('');

  expect(await run(['sh', '-c', 'kill -9 $PPID'])).toMatchObject({ exitCode: null });
  expect(await text('echo again')).toBe('again\n');
});

test('a time-out ends a program whose shell has died', async () => {
  const { cwd, run, text } = newShells();
  await run(['sh', '-c', 'echo $$ > pid; kill -9 $PPID; exec sleep 20'], { timeoutMs: 500 });
  const pid = readFileSync(join(cwd, 'pid'), 'utf8').trim();
  await expect.poll(() => text(`cat /proc/${pid}/cmdline`), { timeout: 5_000 }).toBe('');
});

test('of the shells that a burst needed, few stay', async () => {
  const { text } = newShells();
  const burst = () => Promise.all(Array.from({ length: 80 }, () => text('echo $PPID')));
  const first = new Set(await burst());
  expect((await burst()).filter((shell) => first.has(shell))).toHaveLength(64);
});
