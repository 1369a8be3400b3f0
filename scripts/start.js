// npm start: installs, builds and opens the app. Where there can be no window, it serves goals without one.
import { join } from 'node:path';
import { openApp, runCommandLine } from './open-app.js';
import { build, install } from './prepare.js';
import { main, root, say } from './run.js';

await main(async () => {
  const args = process.argv.slice(2);
  await install();
  await build();
  const code = await openApp(args, process.env);
  if (code !== null) return code;
  const goalkeeper = `node "${join(root, 'bin', 'goalkeeper.js')}"`;
  say(`To start a goal, run this in another terminal, in your project's folder:

    ${goalkeeper} start "Make the tests pass" --check "npm test"
    ${goalkeeper} list

  With no model at hand, "npm run demo" runs a sample goal.\n`);
  return runCommandLine(['serve', ...args.filter((arg) => arg !== '--hidden')], process.env);
});
