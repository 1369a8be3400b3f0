import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { appCommand, hasDisplay, sandboxRemedy } from './electron.js';
import { root, run, say } from './run.js';
import { APP_PACKAGES, requireSystemPackages } from './system-packages.js';

/** Runs the app until it quits and resolves with its exit code. Null, and says why, where no window can be had. */
export async function openApp(args, env) {
  if (!hasDisplay(env)) {
    say('There is no display, so Goalkeeper runs without its window.');
    return null;
  }
  await requireSystemPackages(APP_PACKAGES).catch((error) => say(error.message));
  const app = await appCommand({ root, args, env, say }).catch((error) =>
    say(`${error.message} Goalkeeper runs without its window.`),
  );
  if (!app) return null;
  say('Opening Goalkeeper. Quit from its tray icon, or with Ctrl+C here.');
  // Chromium reports every missing system service on the terminal. Level 3 leaves only what is fatal.
  const code = await run(app.command, [...app.args, '--log-level=3'], { env: app.env });
  const remedy = code !== 0 && sandboxRemedy(complaintOf(app));
  if (!remedy) return code;
  say(`${remedy}\n  Until then, Goalkeeper runs without its window.`);
  return null;
}

/** The app's own output went to the terminal. A sandbox that cannot start ends even `--version`. */
function complaintOf({ command, args, env }) {
  const switches = args.slice(0, args.indexOf(root));
  return (
    spawnSync(command, [...switches, '--version'], { env, encoding: 'utf8', timeout: 10_000 }).stderr ?? ''
  );
}

export function runCommandLine(args, env) {
  return run(process.execPath, [join(root, 'bin', 'goalkeeper.js'), ...args], { env });
}
