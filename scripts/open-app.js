import { join } from 'node:path';
import { appCommand, hasDisplay } from './electron.js';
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
  return run(app.command, [...app.args, '--log-level=3'], { env: app.env });
}

export function runCommandLine(args, env) {
  return run(process.execPath, [join(root, 'bin', 'goalkeeper.js'), ...args], { env });
}
