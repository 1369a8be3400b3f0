import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { main } from './main';

// A reader that has seen enough, such as `head`, must not bring down a runtime in this process.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// It makes a packaged app run this file. Passed on, it would break every Electron that a check starts.
delete process.env.ELECTRON_RUN_AS_NODE;

// This file is two folders down, as src/cli/index.ts and as out/main/cli.cjs.
const root = resolve(fileURLToPath(import.meta.url), '../../..');
void main(process.argv.slice(2), root).then(async (exitCode) => {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))),
  );
  process.exit(exitCode);
});
