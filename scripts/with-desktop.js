// Usage: node scripts/with-desktop.js COMMAND...
// Runs a command with an Electron at hand and, on Linux, on a virtual desktop of its own.
import { dirname } from 'node:path';
import { findElectron } from './electron.js';
import { main, root, run, say } from './run.js';
import { startVirtualDesktop } from './virtual-desktop.js';

await main(async () => {
  const [program, ...args] = process.argv.slice(2);
  if (!program) throw new Error('Name a command: node scripts/with-desktop.js npx playwright test');
  const electron = await findElectron({ root, env: process.env, say });
  const desktop =
    process.platform === 'linux'
      ? { ...(await startVirtualDesktop()).env, ELECTRON_OVERRIDE_DIST_PATH: dirname(electron) }
      : process.env;
  const env = { ...desktop, ELECTRON_EXEC_PATH: electron, GOALKEEPER_ELECTRON: electron };
  return run(program, args, { cwd: process.cwd(), env });
});
