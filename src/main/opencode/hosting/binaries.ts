import { existsSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, dirname, join, sep } from 'node:path';
import which from 'which';
import { OpenCodeError } from '../api';
import { loadExeca } from './load-execa';

export interface Binary {
  path: string;
  version: string;
  source: 'path' | 'bundled';
}

const TESTED_VERSIONS = ['1.19.5', '2.2.5'];
const VERSION_TIMEOUT_MS = 30_000;
const require = createRequire(import.meta.url);

export function majorOf(version: string): number {
  return Number.parseInt(version, 10);
}

export function homeOf(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) ?? homedir();
}

/** Where OpenCode keeps its sessions and sign-ins, on every system. */
export function dataFolderOf(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_DATA_HOME || join(homeOf(env), '.local', 'share'), 'opencode');
}

/** The person's own installations, in the order of their PATH. */
export function installedPaths(env: NodeJS.ProcessEnv): string[] {
  const ours = packageFolder('opencode-ai');
  // npm puts the `.bin` folder of our own dependencies on the PATH of every script.
  const ourBin = ours && join(dirname(ours), '.bin');
  const listed = Object.entries(env).find(([name]) => name.toUpperCase() === 'PATH')?.[1] ?? '';
  // OpenCode's installer adds its folder to the PATH of shells only.
  const folders = [...listed.split(delimiter), join(homeOf(env), '.opencode', 'bin')];
  const path = folders
    .filter((folder) => existsSync(folder) && realpathSync(folder) !== ourBin)
    .join(delimiter);
  if (!path) return [];
  const found = ['opencode', 'opencode2'].flatMap(
    (name) => which.sync(name, { path, all: true, nothrow: true }) ?? [],
  );
  return [...new Set(found)];
}

/** The wrapper package holds only a stub until its install script has run, so the platform's package comes first. */
function bundledPaths(): string[] {
  const windows = process.platform === 'win32';
  const base = `opencode-${windows ? 'windows' : process.platform}-${process.arch}`;
  const wrapper = packageFolder('opencode-ai');
  const builds = ['', '-baseline', '-musl', '-baseline-musl'].flatMap((variant) => {
    const folder = packageFolder(base + variant, wrapper);
    return folder ? [join(folder, 'bin', windows ? 'opencode.exe' : 'opencode')] : [];
  });
  return [...builds, ...(wrapper ? [join(wrapper, 'bin', 'opencode.exe')] : [])]
    .map((path) => path.replace(`app.asar${sep}`, `app.asar.unpacked${sep}`))
    .filter((path) => existsSync(path));
}

function packageFolder(name: string, from: string | null = null): string | null {
  try {
    return dirname(require.resolve(`${name}/package.json`, from ? { paths: [from] } : undefined));
  } catch {
    return null;
  }
}

/** Asking takes OpenCode most of a second, so the answer is kept until the file changes. */
const versions = new Map<string, string>();

/** Null where the program does not run here, such as a build for another processor. */
export async function inspect(
  path: string,
  source: Binary['source'],
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<Binary | null> {
  const file = statSync(path);
  const key = [path, file.ino, file.size, file.mtimeMs].join(':');
  const known = versions.get(key);
  if (known) return { path, source, version: known };
  const options = { env, extendEnv: false, reject: false, timeout: VERSION_TIMEOUT_MS, cancelSignal: signal };
  const execa = await loadExeca();
  const { stdout, failed } = await execa(path, ['--version'], { ...options, stdin: 'ignore' });
  signal?.throwIfAborted();
  const version = failed ? undefined : /\d+\.\d+\.\d+\S*/.exec(stdout)?.[0];
  if (!version) return null;
  // A small file is a launcher, which stays the same when the program behind it is upgraded.
  if (file.size > 1_000_000) versions.set(key, version);
  return { path, source, version };
}

/** The first bundled build that runs on this machine. */
export async function bundledBinary(env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<Binary> {
  for (const path of bundledPaths()) {
    const binary = await inspect(path, 'bundled', env, signal);
    if (binary) return binary;
  }
  throw new OpenCodeError(
    'unreachable',
    'The OpenCode that comes with Goalkeeper is missing or does not run on this machine. Install OpenCode from opencode.ai, or install Goalkeeper again.',
  );
}

/** The tested release of the same major version, where `version` is older than that. */
export function untestedAgainst(version: string): string | null {
  const tested = TESTED_VERSIONS.find((candidate) => majorOf(candidate) === majorOf(version));
  return tested && version.localeCompare(tested, 'en', { numeric: true }) < 0 ? tested : null;
}
