import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { messageOf } from '../../shared/errors';
import { killGroup } from './process-tree';
import { quotePosix } from './quote';
import type { Piped, PipeOptions } from './shell';

/**
 * Starts brief programs from small shells that stay. On Linux, Node forks all of itself for each program, which blocks
 * it for longer than git then runs, nine times in a round.
 */

/** It travels inside the command, which bash reads byte by byte. */
const MAX_INPUT_BYTES = 4096;
const IDLE_MS = 60_000;
/** Each holds three descriptors. It is enough for 50 goals at once. */
const MAX_IDLE = 64;
const NOT_EXECUTABLE = 126;
/** A shell reports a signal as 128 plus its number, which is at most 64. Git itself exits with 129 and 255. */
const isSignal = (code: number): boolean => code > 129 && code <= 192;

export const canStartFromShell = ({ isBrief, input, cwd }: PipeOptions): boolean =>
  process.platform === 'linux' &&
  isBrief === true &&
  (input?.length ?? 0) <= MAX_INPUT_BYTES &&
  existsSync(cwd);

function commandOf(words: string[], { cwd, env = {}, input }: PipeOptions): string {
  const variables = Object.entries(env).map(([name, value]) =>
    value === undefined ? `unset ${name}` : `export ${name}=${quotePosix(value)}`,
  );
  const steps = [`cd -P ${quotePosix(cwd)}`, ...variables, `exec ${words.map(quotePosix).join(' ')}`];
  const octal = input && [...input].map((byte) => `\\${byte.toString(8)}`).join('');
  return octal ? `printf '${octal}' | (${steps.join(' && ')})` : `(${steps.join(' && ')}) </dev/null`;
}

class StandingShell {
  private readonly process;
  private readonly pipes: [Socket, Socket, Socket];
  idleTimer: NodeJS.Timeout | undefined;

  constructor(env: NodeJS.ProcessEnv) {
    // It ends when its input does, and so with Goalkeeper.
    this.process = spawn('/bin/sh', [], { cwd: '/', env, detached: true }).on('error', () => {});
    // With no descriptor left, it gets no pipes.
    this.pipes = (this.process.stdio ?? []) as unknown as typeof this.pipes;
    this.process.unref();
    for (const pipe of this.pipes) pipe.on('error', () => {}).unref();
  }

  get isAlive(): boolean {
    return this.process.pid !== undefined && this.pipes.every(({ destroyed }) => !destroyed);
  }

  async run(command: string): Promise<Omit<Piped, 'timedOut'>> {
    if (this.process.pid === undefined) {
      const [error] = await once(this.process, 'error');
      return { exitCode: NOT_EXECUTABLE, stdout: Buffer.of(), stderr: messageOf(error) };
    }
    const [stdin, ...outputs] = this.pipes;
    const mark = randomUUID();
    stdin.write(`${command}; code=$?; printf '${mark}%03d' $code; printf '${mark}%03d' $code >&2\n`);
    const [stdout, stderr] = await Promise.all([upTo(mark, outputs[0]), upTo(mark, outputs[1])]);
    const exitCode = stdout.code !== null && !isSignal(stdout.code) ? stdout.code : null;
    return { exitCode, stdout: stdout.printed, stderr: stderr.printed.toString() };
  }

  /** With the program that it runs, which keeps the outputs open even if the shell has died. */
  end(): void {
    if (this.pipes.some(({ destroyed }) => !destroyed)) killGroup(this.process);
    for (const pipe of this.pipes) pipe.destroy();
  }
}

/** What is printed before the mark, and the exit code that follows it. That is null if the shell ends first. */
function upTo(mark: string, pipe: Socket): Promise<{ printed: Buffer; code: number | null }> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    const ending = new RegExp(`${mark}(\\d{3})[^]*`);
    let tail = '';
    const finish = (found?: RegExpExecArray): void => {
      pipe.off('data', read).off('close', closed);
      const all = Buffer.concat(chunks);
      const printed = all.subarray(0, all.length - (found?.[0].length ?? 0));
      resolve({ printed, code: found ? Number(found[1]) : null });
    };
    const closed = (): void => finish();
    const read = (chunk: Buffer): void => {
      chunks.push(chunk);
      tail = tail.slice(-2 * mark.length) + chunk.toString('latin1');
      const found = ending.exec(tail);
      if (found) finish(found);
    };
    pipe.on('data', read).on('close', closed);
  });
}

export function standingShells(
  env: NodeJS.ProcessEnv,
): (words: string[], options: PipeOptions) => Promise<Piped> {
  const idle = new Set<StandingShell>();
  function retire(shell: StandingShell): void {
    idle.delete(shell);
    shell.end();
  }

  return async (words, options) => {
    const { signal, timeoutMs } = options;
    signal?.throwIfAborted();
    const shell = [...idle].findLast(({ isAlive }) => isAlive) ?? new StandingShell(env);
    idle.delete(shell);
    clearTimeout(shell.idleTimer);

    let timedOut = false;
    const stop = (): void => shell.end();
    const timer = setTimeout(() => {
      timedOut = true;
      stop();
    }, timeoutMs);
    signal?.addEventListener('abort', stop);
    const result = await shell.run(commandOf(words, options));
    signal?.removeEventListener('abort', stop);
    clearTimeout(timer);

    if (shell.isAlive && idle.size < MAX_IDLE) {
      idle.add(shell);
      shell.idleTimer = setTimeout(retire, IDLE_MS, shell).unref();
    } else shell.end();
    signal?.throwIfAborted();
    return { ...result, timedOut };
  };
}
