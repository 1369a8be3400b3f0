// Finds an Electron to run the app on, for the npm scripts and for an installed `goalkeeper`.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { cachedCondaElectron, canUseConda, CONDA_ELECTRON, fetchCondaElectron } from './conda-electron.js';

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

export function hasDisplay(env) {
  return ['darwin', 'win32'].includes(process.platform) || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** Importing the electron package would start its download, so its files are read instead. */
function downloadedElectron(packageFolder) {
  const pathFile = join(packageFolder, 'path.txt');
  const binary = existsSync(pathFile) && join(packageFolder, 'dist', readFileSync(pathFile, 'utf8'));
  return binary && existsSync(binary) ? binary : null;
}

async function downloadElectron(packageFolder, { env, say }) {
  say('Downloading Electron. This happens once.');
  try {
    const options = { env, timeout: DOWNLOAD_TIMEOUT_MS };
    await promisify(execFile)(process.execPath, [join(packageFolder, 'install.js')], options);
  } catch (error) {
    const cause = error.killed
      ? 'it took too long'
      : (/^\w*Error\b.*/m.exec(error.stderr)?.[0] ?? error.code);
    throw new Error(`Electron's download failed (${cause}).`);
  }
  return downloadedElectron(packageFolder);
}

async function condaElectron({ env, say }) {
  say(`Using Electron ${CONDA_ELECTRON.version} from conda-forge's ${CONDA_ELECTRON.package} package.`);
  return cachedCondaElectron(env) ?? fetchCondaElectron(env);
}

export async function findElectron(options) {
  const { root, env, say } = options;
  const source = env.GOALKEEPER_ELECTRON;
  if (source === 'conda') return condaElectron(options);
  if (source) {
    if (existsSync(source)) return source;
    throw new Error(`GOALKEEPER_ELECTRON is "${source}". Set it to "conda" or to an Electron binary's path.`);
  }
  const packageFolder = dirname(createRequire(join(root, 'package.json')).resolve('electron/package.json'));
  try {
    return downloadedElectron(packageFolder) ?? (await downloadElectron(packageFolder, options));
  } catch (error) {
    if (!canUseConda(env)) {
      const remedy = 'Check the network, set ELECTRON_MIRROR, or on x64 Linux install micromamba.';
      throw new Error(`${error.message} ${remedy}`);
    }
    say(`${error.message} GOALKEEPER_ELECTRON=conda skips this attempt.`);
    return condaElectron(options);
  }
}

export async function appCommand(options) {
  // Editors that are built on Electron leave this set in their terminals, and it turns Electron into Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = options.env;
  // Chromium's sandbox refuses to start as root.
  const switches = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return { command: await findElectron(options), args: [...switches, options.root, ...options.args], env };
}

export function sandboxRemedy(electronSaid) {
  const helper = /make sure that (.+) is owned by root and has mode 4755/.exec(electronSaid)?.[1];
  if (!helper) return null;
  const path = `'${helper.replaceAll("'", String.raw`'\''`)}'`;
  return `This system restricts user namespaces, so the window's sandbox needs its helper set up. Run this once, then start Goalkeeper again:

    sudo chown root ${path} && sudo chmod 4755 ${path}
`;
}
