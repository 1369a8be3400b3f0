import { app, Menu } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { cacheCompiledCode } from './desktop/compile-cache';
import { reportFailedStart } from './desktop/failure';
import { claimDataFolder } from './desktop/instance';
import { parseLaunch } from './desktop/launch';
import { MainWindow } from './desktop/main-window';
import { installMenu } from './desktop/menu';
import { registerPageScheme, servePage } from './desktop/page';

const MENU_AFTER_MS = 20;
const PAGE_HEAD_START_MS = 1_000;

async function main(): Promise<void> {
  const launch = parseLaunch(process.argv.slice(1), process.env);
  if (!claimDataFolder(launch)) return app.exit();
  cacheCompiledCode();
  registerPageScheme();
  // Spares building Electron's default menu, which ours replaces.
  Menu.setApplicationMenu(null);
  // Goals go on in the tray.
  app.on('window-all-closed', () => undefined);

  await app.whenReady();
  const pageServed = servePage();
  const window = new MainWindow();
  if (!launch.hidden) window.open();
  // The menu bar takes its room while the page's process starts, so the list never moves.
  await delay(MENU_AFTER_MS);
  installMenu(window, launch.dataDir);
  // Loading the runtime blocks this process, which serves the page. From here on the two work side by side.
  if (!launch.hidden) await Promise.race([pageServed, delay(PAGE_HEAD_START_MS)]);
  const { startDesktop } = await import('./desktop/desktop');
  await startDesktop(launch, window);
}

// Never awaited: Electron becomes ready only once this module has finished loading.
main().catch(reportFailedStart);
