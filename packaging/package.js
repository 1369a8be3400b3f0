// npm run package [-- --dir] [-- --output FOLDER]: the installer for this system, or only the unpacked app.
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { findElectron } from '../scripts/electron.js';
import { build, install } from '../scripts/prepare.js';
import { main, root, say } from '../scripts/run.js';
import { config } from './builder-config.js';
import { buildDeb } from './deb.js';
import { stageApp } from './stage.js';

/** The Electron that the app is run and tested on here, so that the builder downloads no other. */
async function electronToPack() {
  const binary = await findElectron({ root, env: process.env, say });
  const electronDist = process.platform === 'darwin' ? resolve(binary, '../../../..') : dirname(binary);
  return {
    electronDist,
    electronVersion: readFileSync(join(electronDist, 'version'), 'utf8').trim().replace(/^v/, ''),
  };
}

await main(async () => {
  const { values } = parseArgs({ options: { dir: { type: 'boolean' }, output: { type: 'string' } } });
  const output = resolve(values.output ?? join(root, 'dist'));
  await install();
  await build();

  const stage = join(output, 'stage');
  stageApp(stage);
  const builder = await import('electron-builder');
  await builder.build({
    projectDir: stage,
    dir: values.dir,
    publish: 'never',
    config: { ...config, ...(await electronToPack()), directories: { output } },
  });
  rmSync(stage, { recursive: true });

  if (process.platform === 'linux' && !values.dir) {
    const unpacked = join(
      output,
      process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`,
    );
    if (spawnSync('dpkg-deb', ['--version']).error) say('There is no dpkg-deb here, so no .deb is made.');
    else await buildDeb(unpacked, output);
  }
  say(`Done. The result is in ${output}.`);
  return 0;
});
