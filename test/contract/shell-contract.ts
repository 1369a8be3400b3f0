import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createLocalShell } from '../../src/main/system/local-shell';
import type { Shell, ShellOptions } from '../../src/main/system/shell';
import type { RealHarness } from './real-harness';
import type { Stage } from './stage';

const local = createLocalShell({ env: process.env, log: { info() {}, warn() {}, error() {} } });

/** A process that has ended may stay listed until its new parent collects it. */
function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A command run through OpenCode gives what the same command gives on this machine. */
export function shellContract(stage: Stage<RealHarness>) {
  const options = (given: Partial<ShellOptions> = {}) => ({
    cwd: stage.harness.directory,
    timeoutMs: 60_000,
    maxOutputChars: 1_000,
    ...given,
  });
  async function onBoth<Result>(act: (shell: Shell) => Promise<Result>) {
    const [there, here] = await Promise.all([act(stage.opencode.shell), act(local)]);
    expect(there).toEqual(here);
    return there;
  }

  describe.skipIf(process.platform === 'win32')('shell', () => {
    test.each([
      ['merges stderr', 'echo out; echo "é $GIVEN" >&2; cat notes.txt; exit 3', 3],
      [
        'has no terminal, input or password',
        'test -t 1 || cat; echo "[$OPENCODE_SERVER_PASSWORD$OPENCODE_PASSWORD]"',
        0,
      ],
      ['cuts the middle of long output', 'seq 900', 0],
      ['cuts the middle of far longer output', 'seq 300000', 0],
      ['is not held up by a child that it leaves behind', 'sleep 300 & echo started', 0],
      ['keeps text that looks like its own report', 'echo "@report 9 9 @ @ @end @terminal-done"', 0],
    ])('a command line %s', async (_, line, exitCode) => {
      const result = await onBoth((shell) => shell.run(line, options({ env: { GIVEN: `it's "$(x)"\n` } })));
      expect(result).toMatchObject({ exitCode, timedOut: false });
    });

    test('a program gets exact arguments, and its output keeps NUL, CR and all of its length', async () => {
      const args = ['', "it's", '$HOME `x` \\ !', 'two\nlines\r\n', '-l', '日本語😀'];
      const script = 'printf "%s\\0" "$@"; echo problem >&2; seq 500000';
      const result = await onBoth((shell) =>
        shell.exec('sh', ['-c', script, 'sh', ...args], options({ maxOutputChars: 32e6 })),
      );
      expect(result.output.split('\0').slice(0, -1)).toEqual(args);
      expect(result).toMatchObject({ stderr: 'problem\n', truncated: false });
    });

    test('a missing program or folder is 127', async () => {
      const { shell } = stage.opencode;
      const results = await Promise.all([
        shell.run('no-such-program', options()),
        shell.exec('no-such-program', [], options()),
        shell.run('true', options({ cwd: join(stage.harness.directory, 'missing') })),
      ]);
      expect(results.map(({ exitCode }) => exitCode)).toEqual([127, 127, 127]);
    });

    test('a time-out keeps the output so far, and ends the whole tree', async () => {
      const result = await stage.opencode.shell.run(
        'trap "" TERM; sleep 300 & echo $!; wait',
        options({ timeoutMs: 2_000 }),
      );
      expect(result).toMatchObject({
        exitCode: null,
        timedOut: true,
        output: expect.stringMatching(/^\d+\n$/),
      });
      await expect.poll(() => isRunning(Number(result.output))).toBe(false);
    });

    test('an abort rejects with its reason, and ends the whole tree', async () => {
      const control = new AbortController();
      const file = join(stage.harness.server.home, 'pid');
      const line = `sleep 300 & echo $! > "$FILE.new"; mv "$FILE.new" "$FILE"; wait`;
      const running = stage.opencode.shell.run(
        line,
        options({ signal: control.signal, env: { FILE: file }, timeoutMs: 300_000 }),
      );
      await expect.poll(() => existsSync(file)).toBe(true);
      control.abort(new Error('Paused.'));
      await expect(running).rejects.toThrow('Paused.');
      await expect.poll(() => isRunning(Number(readFileSync(file, 'utf8')))).toBe(false);
    });
  });
}
