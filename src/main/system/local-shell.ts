import { existsSync } from 'node:fs';
import { messageOf } from '../../shared/errors';
import { CappedOutput } from './capped-output';
import type { Log } from './log';
import { startCommandLine, startProgram, type ProcessTree } from './process-tree';
import type { Shell, ShellOptions, ShellResult } from './shell';

/** The server's password would let a project's code drive OpenCode. The last would break its Electron tests. */
const WITHHELD = /^(OPENCODE_(SERVER_)?PASSWORD|ELECTRON_RUN_AS_NODE)$/i;
/** A daemon that left the tree can hold the pipes open for ever. */
const DRAIN_MS = 1000;
const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;

type Ending = { exitCode: number | null } | { error: NodeJS.ErrnoException } | 'timed-out' | 'aborted';

export function createLocalShell({ env, log }: { env: NodeJS.ProcessEnv; log: Log }): Shell {
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name)));
  const placeOf = (options: ShellOptions) => ({ cwd: options.cwd, env: { ...inherited, ...options.env } });

  return {
    async run(commandLine, options) {
      options.signal?.throwIfAborted();
      const output = new CappedOutput(options.maxOutputChars);
      const result = await supervise(
        startCommandLine(commandLine, placeOf(options)),
        options,
        output,
        output,
      );
      // cmd.exe has no exit code of its own for this.
      const unknown = process.platform === 'win32' && /^'.+' is not recognized as an/.test(result.output);
      return unknown && result.exitCode === 1 ? { ...result, exitCode: NOT_FOUND } : result;
    },

    async exec(program, args, options) {
      options.signal?.throwIfAborted();
      const [stdout, stderr] = [new CappedOutput(options.maxOutputChars), new CappedOutput(16_000)];
      const result = await supervise(startProgram(program, args, placeOf(options)), options, stdout, stderr);
      if (result.timedOut) log.warn(`${program} ran out of time in ${options.cwd}.`);
      return { ...result, stderr: stderr.text };
    },
  };
}

async function supervise(
  tree: ProcessTree,
  options: ShellOptions,
  stdout: CappedOutput,
  stderr: CappedOutput,
): Promise<ShellResult> {
  const { root } = tree;
  root.stdout?.setEncoding('utf8').on('data', (chunk: string) => stdout.add(chunk));
  root.stderr?.setEncoding('utf8').on('data', (chunk: string) => stderr.add(chunk));
  const closed = new Promise((resolve) => root.once('close', resolve));

  const ending = await endingOf(tree, options);
  await tree.end();
  const closePipes = (): void => root.stdio.forEach((pipe) => pipe?.destroy());
  // After a stall of our own, the timer fires before waiting output is read. An immediate comes after that.
  const stopDraining = setTimeout(() => setImmediate(closePipes), DRAIN_MS);
  await closed;
  clearTimeout(stopDraining);
  options.signal?.throwIfAborted();

  let exitCode: number | null = null;
  if (typeof ending === 'object' && 'error' in ending) {
    exitCode = ending.error.code === 'ENOENT' ? NOT_FOUND : NOT_EXECUTABLE;
    stderr.add(existsSync(options.cwd) ? messageOf(ending.error) : `There is no folder ${options.cwd}.`);
  } else if (typeof ending === 'object') exitCode = ending.exitCode;
  return { exitCode, timedOut: ending === 'timed-out', output: stdout.text, truncated: stdout.truncated };
}

function endingOf({ root }: ProcessTree, { timeoutMs, signal }: ShellOptions): Promise<Ending> {
  return new Promise((resolve) => {
    const finish = (ending: Ending): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      resolve(ending);
    };
    const abort = (): void => finish('aborted');
    const timer = setTimeout(finish, timeoutMs, 'timed-out');
    signal?.addEventListener('abort', abort);
    root.on('error', (error) => finish({ error })).once('exit', (exitCode) => finish({ exitCode }));
  });
}
