import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { messageOf } from '../../shared/errors';
import { CappedOutput } from './capped-output';
import type { Log } from './log';
import { startCommandLine, startProgram, type ProcessTree } from './process-tree';
import type { Environment, Piped, PipeOptions, Shell, ShellResult } from './shell';
import { canStartFromShell, standingShells } from './standing-shells';

/** The server's password would let a project's code drive OpenCode. The last would break its Electron tests. */
const WITHHELD = /^(OPENCODE_(SERVER_)?PASSWORD|ELECTRON_RUN_AS_NODE)$/i;
/** A daemon that left the tree can hold the pipes open for ever. */
const DRAIN_MS = 1000;
const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;

type Ending = { exitCode: number | null } | { error: NodeJS.ErrnoException } | 'timed-out' | 'aborted';

type Limits = Pick<PipeOptions, 'cwd' | 'timeoutMs' | 'signal'>;

interface LocalShellOptions {
  env: NodeJS.ProcessEnv;
  log: Log;
  /** A person waits at this process's terminal. */
  hasTerminal?: boolean;
}

export function createLocalShell({ env, log, hasTerminal = false }: LocalShellOptions): Shell {
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name)));
  const startFromShell = standingShells(inherited);
  const placeOf = (options: PipeOptions) => ({ cwd: options.cwd, env: { ...inherited, ...options.env } });
  const collect = (output: CappedOutput, stream: Readable | null): void =>
    void stream?.setEncoding('utf8').on('data', (chunk: string) => output.add(chunk));

  async function runProgram(
    program: string,
    args: string[],
    options: PipeOptions,
    read: (stdout: Readable | null) => void,
  ): Promise<Omit<Piped, 'stdout'>> {
    options.signal?.throwIfAborted();
    const stderr = new CappedOutput(16_000);
    const tree = startProgram(program, args, placeOf(options), {
      input: options.input,
      keepsTerminal: hasTerminal && options.mayPrompt,
    });
    read(tree.root.stdout);
    collect(stderr, tree.root.stderr);
    const ended = await supervise(tree, options, stderr);
    return logTimeOut(program, options, { ...ended, stderr: stderr.text });
  }

  function logTimeOut<Ended extends Pick<Piped, 'timedOut'>>(
    program: string,
    { cwd }: Limits,
    ended: Ended,
  ): Ended {
    if (ended.timedOut) log.warn(`${program} ran out of time in ${cwd}.`);
    return ended;
  }

  return {
    async run(commandLine, options) {
      let adapted: Environment | undefined;
      try {
        // On Windows, the copy spells it "Path".
        if (options.adaptEnv) adapted = await options.adaptEnv({ ...inherited, PATH: env.PATH });
      } catch (error) {
        const output = `Its environment could not be made: ${messageOf(error)}`;
        return { exitCode: NOT_EXECUTABLE, timedOut: false, output, truncated: false };
      }
      options.signal?.throwIfAborted();
      const output = new CappedOutput(options.maxOutputChars);
      const tree = startCommandLine(
        commandLine,
        placeOf({ ...options, env: { ...adapted, ...options.env } }),
      );
      collect(output, tree.root.stdout);
      collect(output, tree.root.stderr);
      const ended = await supervise(tree, options, output);
      const result = { ...ended, output: output.text, truncated: output.truncated };
      // cmd.exe has no exit code of its own for this.
      const unknown = process.platform === 'win32' && /^'.+' is not recognized as an/.test(result.output);
      return unknown && result.exitCode === 1 ? { ...result, exitCode: NOT_FOUND } : result;
    },
    async exec(program, args, options) {
      const output = new CappedOutput(options.maxOutputChars);
      const ended = await runProgram(program, args, options, (stdout) => collect(output, stdout));
      return { ...ended, output: output.text, truncated: output.truncated };
    },
    async pipe(program, args, options) {
      if (canStartFromShell(options))
        return logTimeOut(program, options, await startFromShell([program, ...args], options));
      const chunks: Buffer[] = [];
      const ended = await runProgram(program, args, options, (stdout) =>
        stdout?.on('data', (chunk: Buffer) => chunks.push(chunk)),
      );
      return { ...ended, stdout: Buffer.concat(chunks) };
    },
  };
}

async function supervise(
  tree: ProcessTree,
  options: Limits,
  stderr: CappedOutput,
): Promise<Pick<ShellResult, 'exitCode' | 'timedOut'>> {
  const { root } = tree;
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
  return { exitCode, timedOut: ending === 'timed-out' };
}

function endingOf({ root }: ProcessTree, { timeoutMs, signal }: Limits): Promise<Ending> {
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
