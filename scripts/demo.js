// npm run demo: a sample goal on the real OpenCode and a scripted model, in a data folder that is thrown away.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openApp, runCommandLine } from './open-app.js';
import { build, install } from './prepare.js';
import { main, say } from './run.js';

await main(async () => {
  await install();
  await build();
  say('The model in this demo is scripted. OpenCode, the repository and the check are real.');
  const env = { ...process.env, GOALKEEPER_DATA_DIR: mkdtempSync(join(tmpdir(), 'goalkeeper-demo-')) };
  try {
    return (await openApp(['--sample'], env)) ?? (await runCommandLine(['demo'], env));
  } finally {
    rmSync(env.GOALKEEPER_DATA_DIR, { recursive: true, force: true, maxRetries: 5 });
  }
});
