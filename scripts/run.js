// What the set-up scripts share. They run before anything is installed, so they import only Node's modules.
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url)).replace(/[\\/]$/, '');

export function say(line) {
  console.error(`\n> ${line}`);
}

/**
 * Resolves with the exit code. A signal to this process goes to the program, which is waited for.
 * `onOutput` gets a copy of all that the program prints.
 */
export function run(program, args, { onOutput, ...options } = {}) {
  // On Windows npm and npx are batch files, which only a shell can start.
  const shell = process.platform === 'win32' && /^np[mx]$/.test(program);
  const stdio = onOutput ? ['inherit', 'pipe', 'pipe'] : 'inherit';
  const child = spawn(program, args, { cwd: root, stdio, shell, ...options });
  if (onOutput)
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => {
        process[name].write(text);
        onOutput(text);
      });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const forward = (signal) => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  return new Promise((resolve, reject) => {
    child.once('error', (error) => reject(new Error(`Could not run ${program}: ${error.message}`)));
    child.once('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal]));
  }).finally(() => signals.forEach((signal) => process.off(signal, forward)));
}

export async function mustRun(program, args, options) {
  const code = await run(program, args, options);
  if (code !== 0) throw new Error(`"${[program, ...args].join(' ')}" failed with exit code ${code}.`);
}

/** Exits with the code that `script` resolves with, or prints its error without a stack. */
export async function main(script) {
  try {
    process.exit(await script());
  } catch (error) {
    say(error.message);
    process.exit(1);
  }
}
