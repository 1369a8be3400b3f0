import { randomUUID } from 'node:crypto';
import { realpath, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, posix, resolve } from 'node:path';
import { OpenCodeError, type OpenCode } from '../api';
import type { Link } from '../link';
import { isLoopback } from './address';
import type { Found, HostingParts } from './source';

const PROBE = { cwd: '/', timeoutMs: 30_000, maxOutputChars: 1_000 };

/** Joins a server to the machine that holds its folders. */
export async function linkTo(found: Found, parts: HostingParts, signal: AbortSignal): Promise<Link> {
  const { opencode } = found;
  if (found.source === 'url' && !(await sharesFiles(found, parts.env, signal))) {
    const folderExists = async (directory: string): Promise<boolean> =>
      posix.isAbsolute(directory) && (await passes(opencode, ['-d', directory]));
    const realPath = async (directory: string): Promise<string> =>
      (await folderExists(directory))
        ? remoteRealPath(opencode, directory)
        : posix.normalize(directory).replace(/(.)\/$/, '$1');
    return { opencode, shell: opencode.shell, remote: true, folderExists, realPath };
  }
  return {
    opencode,
    shell: parts.localShell,
    remote: false,
    folderExists: isLocalFolder,
    realPath: localRealPath,
  };
}

/** The address cannot tell: a tunnel or a container puts another machine on loopback. A new file can. */
async function sharesFiles(
  { opencode, endpoint }: Found,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<boolean> {
  const marker = join(env.TMPDIR || tmpdir(), `goalkeeper-probe-${randomUUID()}`);
  await writeFile(marker, '', { flag: 'wx' });
  try {
    return await passes(opencode, ['-f', marker], signal);
  } catch (error) {
    // A server on Windows may have no POSIX shell to ask.
    if (process.platform === 'win32' && isLoopback(endpoint.url)) return true;
    throw error;
  } finally {
    await rm(marker, { force: true });
  }
}

async function passes({ shell }: OpenCode, test: string[], signal?: AbortSignal): Promise<boolean> {
  const { exitCode } = await shell.exec('test', test, { ...PROBE, signal });
  if (exitCode === 0 || exitCode === 1) return exitCode === 0;
  throw new OpenCodeError(
    'unreachable',
    'That OpenCode could not run a command, so its files cannot be checked. A server on another machine needs a POSIX shell.',
  );
}

async function remoteRealPath({ shell }: OpenCode, directory: string): Promise<string> {
  const args = ['-c', 'cd -P "$1" && pwd -P', 'sh', directory];
  const { exitCode, output } = await shell.exec('/bin/sh', args, { ...PROBE, maxOutputChars: 10_000 });
  if (exitCode === 0) return output.replace(/\r?\n$/, '');
  throw new OpenCodeError(
    'refused',
    `That OpenCode cannot enter ${directory}. Check the folder's permissions.`,
  );
}

async function localRealPath(directory: string): Promise<string> {
  return (await isLocalFolder(directory)) ? realpath(directory) : resolve(directory);
}

export async function isLocalFolder(directory: string): Promise<boolean> {
  try {
    return (await stat(directory)).isDirectory();
  } catch (error) {
    // Any other failure, such as a share that is down, does not show that the folder is gone.
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}
