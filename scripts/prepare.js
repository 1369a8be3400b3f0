// Brings a checkout to where it can run: packages installed and the app built.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mustRun, root, say } from './run.js';

const modules = join(root, 'node_modules');
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function requireNode() {
  const wanted = readJson(join(root, 'package.json')).engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(wanted, 'en', { numeric: true }) < 0)
    throw new Error(
      `Goalkeeper needs Node ${wanted} or later, and this is ${process.versions.node}. Update Node.`,
    );
}

/** npm records what it installed as its last step, so an install that was cut short does not count. */
function isInstalled() {
  const record = join(modules, '.package-lock.json');
  const installed = existsSync(record) ? readJson(record).packages : {};
  const locked = Object.entries(readJson(join(root, 'package-lock.json')).packages);
  return locked.every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

export async function install() {
  requireNode();
  // `npm ci` would empty the folder that a link leads to, which belongs to another checkout.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (isInstalled()) return;
  say('Installing packages. This takes a minute, once.');
  await mustRun('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error']);
}

export async function build() {
  say('Building.');
  await mustRun('npm', ['run', '--silent', 'build', '--', '--logLevel=warn']);
}
