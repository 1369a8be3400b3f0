import { existsSync, realpathSync } from 'node:fs';
import { lstat, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { Pair } from '../../system/file-system/api';
import { localFileSystem } from '../../system/file-system/local';
import { decodeNames, encodeNames } from '../../system/file-system/names';
import type { Environment, Shell } from '../../system/shell';
import { Places } from '../trial/places';
import { repointText } from '../trial/repoint';

/**
 * A worktree on this machine gets its own copy of the virtual environment that is active. With the person's own, an
 * install would repoint that at the worktree, and without an install the checks would import the checkout's code.
 */

const IS_WINDOWS = process.platform === 'win32';
const PROGRAMS = IS_WINDOWS ? 'Scripts' : 'bin';
/** Where an environment names itself, or the folder of an editable install. */
const POINTER =
  /^\/(bin\/[^/]+|pyvenv\.cfg)$|\/site-packages\/([^/]+\.(pth|egg-link)|_+editable[^/]*\.py|[^/]+\/direct_url\.json)$/;
const MAX_POINTER_BYTES = 5_000_000;
/** All that is copied of one that shares its folder with the project, as after `venv .`. */
const PARTS = ['bin', 'include', 'lib', 'lib64', 'pyvenv.cfg'];

interface Worktree {
  repository: string;
  path: string;
}

const isEnvironment = (folder: string): boolean =>
  isAbsolute(folder) && existsSync(join(folder, 'pyvenv.cfg'));

/** The same path in the worktree. Null for one outside the checkout. */
export function twinOf({ repository, path }: Worktree, folder: string): string | null {
  const inside = relative(repository, folder);
  return isAbsolute(folder) && !isAbsolute(inside) && inside.split(sep)[0] !== '..'
    ? join(path, inside)
    : null;
}

/** `env` for a command in `cwd`, with the worktree's environment in place of the person's. That is made if it is missing. */
export async function withOwnEnvironment(
  env: Environment,
  { worktree, directory, cwd, shell }: { worktree: Worktree; directory: string; cwd: string; shell: Shell },
): Promise<Environment> {
  const isInWorktree = (path: string): boolean =>
    twinOf({ ...worktree, repository: worktree.path }, path) !== null;
  const isForeign = (folder: string): boolean => isEnvironment(folder) && !isInWorktree(folder);
  const folders = env.PATH?.split(delimiter) ?? [];
  const active = [...folders.map((folder) => dirname(folder)), env.VIRTUAL_ENV ?? ''].find(isForeign);
  if (active === undefined) return env;

  const twin = twinOf(worktree, active) ?? twinOf(worktree, realpathSync(active));
  const isShared = twin !== null && existsSync(twin) && !isEnvironment(twin);
  const own = twin === null || isShared ? join(directory, '.venv') : twin;
  const isNew = isInWorktree(cwd) && existsSync(cwd) && !existsSync(own);
  if (isNew) await make({ own, active, isShared }, worktree, shell);
  // Any other stays, since it may hold a tool such as Poetry.
  const isReplaced = (folder: string): boolean =>
    isForeign(folder) && ([active, env.VIRTUAL_ENV].includes(folder) || twinOf(worktree, folder) !== null);
  const searched = folders.map((folder) => (isReplaced(dirname(folder)) ? join(own, PROGRAMS) : folder));
  // A set-up expects a fresh worktree, and `uv venv` fails where it finds an environment.
  const forUv = isNew && { UV_VENV_CLEAR: '1' };
  return { ...env, ...forUv, PATH: [...new Set(searched)].join(delimiter), VIRTUAL_ENV: own };
}

/** It takes its name last, since a copy that is not yet repointed still leads to the original. */
async function make(
  { own, active, isShared }: { own: string; active: string; isShared: boolean },
  worktree: Worktree,
  shell: Shell,
): Promise<void> {
  if (IS_WINDOWS) {
    // Its programs hold their interpreter's path in binary form, so it starts empty.
    const options = { cwd: worktree.path, timeoutMs: 300_000, maxOutputChars: 400 };
    await shell.exec(join(active, PROGRAMS, 'python.exe'), ['-m', 'venv', own], options);
    if (existsSync(own)) await writeFile(join(own, '.gitignore'), '*\n');
    return;
  }
  const unfinished = `${worktree.path}.venv`;
  await localFileSystem.remove([unfinished]);
  try {
    const parts = isShared ? PARTS.filter((part) => existsSync(join(active, part))) : [''];
    const pairs = (from: string, to: string): Pair[] =>
      parts.map((part) => ({ from: join(from, part), to: join(to, part) }));
    await localFileSystem.copy(pairs(realpathSync(active), unfinished));
    await writeFile(join(unfinished, '.gitignore'), '*\n');
    await repointEnvironment(unfinished, pairs(active, own), worktree);
    await mkdir(dirname(own), { recursive: true });
    await rename(unfinished, own);
  } finally {
    await localFileSystem.remove([unfinished]);
  }
}

/** Makes the copy in `folder` name each `to` and the worktree, where it names a `from` and the checkout. */
export async function repointEnvironment(
  folder: string,
  pairs: Pair[],
  { repository, path }: Worktree,
): Promise<void> {
  const places = new Places(path, path, homedir());
  places.addCheckout(repository);
  for (const { from, to } of pairs) for (const name of [from, realpathSync(from)]) places.add(name, to);
  const files = await localFileSystem.walk([folder], {
    skip: ['__pycache__'],
    links: 'list',
    most: Infinity,
  });
  for (const file of files.filter((each) => POINTER.test(each.slice(folder.length)))) {
    const stat = await lstat(file);
    if (!stat.isFile() || stat.size > MAX_POINTER_BYTES) continue;
    const text = decodeNames(await readFile(file));
    const repointed = text.includes('\0') ? text : repointText(places, file, text);
    if (repointed === text) continue;
    // It may be read-only.
    await rm(file);
    await writeFile(file, encodeNames(repointed), { mode: stat.mode });
  }
}
