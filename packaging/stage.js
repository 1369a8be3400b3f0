// The folder that electron-builder packs. The project's own cannot serve: it lists Electron as a dependency,
// which an npm install needs and the builder refuses, and it holds several builds of OpenCode.
import { cpSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/run.js';

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
export const manifest = manifestIn(root);

/** On x64 the baseline build, which also runs on processors without AVX2. */
function opencodePackage() {
  const system = process.platform === 'win32' ? 'windows' : process.platform;
  return `opencode-${system}-${process.arch}${process.arch === 'x64' ? '-baseline' : ''}`;
}

/** Copies a package and all that it needs, and returns its version. */
function copyPackage(name, stage) {
  const source = join(root, 'node_modules', name);
  if (!existsSync(source)) throw new Error(`${name} is not installed. Run "npm ci", with optional packages.`);
  cpSync(source, join(stage, 'node_modules', name), { recursive: true, dereference: true });
  const { version, dependencies = {} } = manifestIn(source);
  for (const needed of Object.keys(dependencies))
    if (!existsSync(join(source, 'node_modules', needed))) copyPackage(needed, stage);
  return version;
}

export function stageApp(stage) {
  rmSync(stage, { recursive: true, force: true });
  for (const part of ['out', 'LICENSE']) cpSync(join(root, part), join(stage, part), { recursive: true });
  const filter = (path) => path.endsWith('.png') || statSync(path).isDirectory();
  cpSync(join(root, 'resources'), join(stage, 'resources'), { recursive: true, filter });

  const packages = ['node-notifier', opencodePackage()];
  const dependencies = Object.fromEntries(packages.map((name) => [name, copyPackage(name, stage)]));
  const { name, productName, version, description, author, license, type, main } = manifest;
  const staged = { name, productName, version, description, author, license, type, main, dependencies };
  writeFileSync(join(stage, 'package.json'), JSON.stringify(staged, null, 2));
}
