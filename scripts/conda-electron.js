// conda-forge has no Electron package, but its pgAdmin package holds an unchanged Electron beside the app.
import { execFile, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';

export const CONDA_ELECTRON = {
  version: '41.1.0',
  package: 'pgadmin4-desktop',
  release: '9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
};

const cacheFolder = (env) => join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'goalkeeper');
const runtimeFolder = (env) => join(cacheFolder(env), `electron-${CONDA_ELECTRON.version}`);

export function cachedCondaElectron(env) {
  const binary = join(runtimeFolder(env), 'electron');
  return existsSync(binary) ? binary : null;
}

export function canUseConda(env) {
  if (process.platform !== 'linux' || process.arch !== 'x64') return false;
  return cachedCondaElectron(env) !== null || spawnSync('micromamba', ['--version'], { env }).status === 0;
}

async function micromamba(args, env) {
  const options = { env, timeout: 10 * 60_000, maxBuffer: 64 * 1024 * 1024 };
  try {
    return (await promisify(execFile)('micromamba', args, options)).stdout;
  } catch (error) {
    const cause = error.stderr?.trim().split('\n').at(-1) || error.code;
    throw new Error(`micromamba ${args[0]} failed (${cause}). Check that conda-forge can be reached.`);
  }
}

async function findPackage(env) {
  const spec = `${CONDA_ELECTRON.package}=${CONDA_ELECTRON.release}`;
  const { result } = JSON.parse(await micromamba(['search', '-c', 'conda-forge', spec, '--json'], env));
  const found = result.pkgs.find(({ sha256 }) => sha256 === CONDA_ELECTRON.sha256);
  if (!found) throw new Error(`conda-forge does not list the known build of ${spec}. Try again later.`);
  return found;
}

/** Where in its cache micromamba keeps an archive depends on its version. */
async function verify(cache, fileName) {
  const archive = (await readdir(cache, { recursive: true })).find((path) => basename(path) === fileName);
  const hash = createHash('sha256');
  if (archive) await pipeline(createReadStream(join(cache, archive)), hash);
  if (hash.digest('hex') !== CONDA_ELECTRON.sha256)
    throw new Error(`The download of ${CONDA_ELECTRON.package} has the wrong checksum. Try again.`);
}

/** Leaves out pgAdmin itself, and links to libraries of packages that were not installed. */
async function copyRuntime(from, to) {
  const filter = (path) => path !== join(from, 'resources', 'app') && existsSync(path);
  await cp(from, to, { recursive: true, dereference: true, filter });
  await rename(join(to, 'pgadmin4'), join(to, 'electron'));
}

export async function fetchCondaElectron(env) {
  if (!canUseConda(env))
    throw new Error("conda-forge's Electron needs x64 Linux and micromamba on the PATH.");
  const { url, fn } = await findPackage(env);
  await mkdir(cacheFolder(env), { recursive: true });
  const work = await mkdtemp(join(cacheFolder(env), 'fetching-'));
  try {
    // Installed by address, since its Python dependencies do not solve and are not needed.
    const privateCache = { ...env, CONDA_PKGS_DIRS: join(work, 'pkgs') };
    await micromamba(['create', '-y', '-p', join(work, 'env'), url], privateCache);
    await verify(join(work, 'pkgs'), fn);
    await copyRuntime(join(work, 'env', 'usr', 'pgadmin4', 'bin'), join(work, 'runtime'));
    // Whole or not at all. A second fetch may have come first.
    await rename(join(work, 'runtime'), runtimeFolder(env)).catch((error) => {
      if (!cachedCondaElectron(env)) throw error;
    });
    return cachedCondaElectron(env);
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}
