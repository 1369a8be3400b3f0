import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { remoteScript } from './remote-script';

function processesWith(variable: string): string[] {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, 'utf8').includes(variable);
    } catch {
      return false;
    }
  });
}

test.skipIf(process.platform !== 'linux').each([
  ['ends at once', { timeoutMs: 600_000 }, null],
  ['cannot write its input', { timeoutMs: 600_000, inputScript: 'false' }, null],
  ['is ended as it starts', { timeoutMs: 200 }, 'SIGTERM'],
  ['is killed as it starts', { timeoutMs: 200 }, 'SIGKILL'],
] as const)('a script that %s leaves no process on the server', async (_, options, signal) => {
  const TMPDIR = mkdtempSync(join(tmpdir(), 'goalkeeper-server-'));
  onTestFinished(() => {
    for (const pid of processesWith(TMPDIR)) process.kill(Number(pid), 'SIGKILL');
    rmSync(TMPDIR, { recursive: true });
  });
  const script = remoteScript(['true'], false, { cwd: '/', maxOutputChars: 100, ...options });
  for (let afterMs = 0; afterMs < 15; afterMs++) {
    const shell = spawn('sh', ['-c', script], { env: { PATH: process.env.PATH, TMPDIR }, stdio: 'ignore' });
    await Promise.all([once(shell, 'exit'), signal && delay(afterMs).then(() => shell.kill(signal))]);
  }
  await expect.poll(() => processesWith(TMPDIR), { timeout: 10_000 }).toEqual([]);
});

test.skipIf(process.platform === 'win32')('a script that arrives cut runs nothing', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'goalkeeper-server-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const script = remoteScript(['touch', 'made'], false, { cwd, timeoutMs: 10_000, maxOutputChars: 100 });
  spawnSync('sh', ['-c', script.slice(0, script.indexOf('@report'))], { stdio: 'ignore' });
  expect(readdirSync(cwd)).toEqual([]);
  spawnSync('sh', ['-c', script], { stdio: 'ignore' });
  expect(readdirSync(cwd)).toEqual(['made']);
});
