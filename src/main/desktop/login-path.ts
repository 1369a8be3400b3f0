import { spawn } from 'node:child_process';
import { delimiter } from 'node:path';

const MARK = '__GOALKEEPER_PATH__';
/** `printenv` gives one format in every shell. The marks set it apart from what start-up files print. */
const PRINT_PATH = `echo ${MARK}; printenv PATH; echo ${MARK}`;
const PRINTED = new RegExp(`${MARK}\\r?\\n(.+?)\\r?\\n${MARK}`);
const TIMEOUT_MS = 5_000;

function askShell(shell: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  return new Promise((resolve) => {
    // Detached, since an interactive shell would take over any terminal that it finds.
    const child = spawn(shell, ['-i', '-l', '-c', PRINT_PATH], {
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: TIMEOUT_MS,
      killSignal: 'SIGKILL',
    });
    // Not tied to the end of its output, which an agent started by a start-up file can hold open.
    setTimeout(() => resolve(null), TIMEOUT_MS).unref();
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      const path = PRINTED.exec(output)?.[1];
      if (path) resolve(path);
    });
    child.on('error', () => resolve(null)).on('close', () => resolve(null));
  });
}

/**
 * An app opened from Finder or a launcher lacks the PATH that the person's shell sets up, and with it
 * their `opencode` and the tools of their checks.
 */
export async function withLoginPath(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  // A graphical session that began on a Linux console inherits TERM=linux.
  const fromTerminal = env.TERM && !['linux', 'dumb'].includes(env.TERM);
  const path =
    process.platform === 'win32' || fromTerminal || !env.SHELL ? null : await askShell(env.SHELL, env);
  if (!path) return env;
  const folders = [path, env.PATH ?? ''].flatMap((list) => list.split(delimiter)).filter(Boolean);
  return { ...env, PATH: [...new Set(folders)].join(delimiter) };
}
