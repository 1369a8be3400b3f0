import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron';
import type { Destination } from '../../shared/events';
import { logPathIn } from '../system/log';
import { showFailure } from './failure';
import type { MainWindow } from './main-window';
import { openPath } from './open-path';
import { resourcePath } from './paths';

const SEPARATOR: Item = { type: 'separator' };
const isMac = process.platform === 'darwin';

export function installMenu(window: MainWindow, dataDir: string): void {
  const go = (label: string, view: Exclude<Destination['view'], 'goal'>, key?: string): Item => ({
    label,
    accelerator: key && `CmdOrCtrl+${key}`,
    click: () => window.open({ view }),
  });
  const open = (label: string, path: string): Item => ({
    label,
    click: () => void openPath(path).catch((error: unknown) => showFailure(`${label} did not work`, error)),
  });
  const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }));
  const settings = go('Settings…', 'settings', ',');
  const quit: Item = { label: 'Quit Goalkeeper', accelerator: 'CmdOrCtrl+Q', click: () => app.quit() };
  const application: Item = {
    label: app.name,
    submenu: [
      { role: 'about' },
      SEPARATOR,
      settings,
      SEPARATOR,
      ...roles('services', 'hide', 'hideOthers', 'unhide'),
      SEPARATOR,
      quit,
    ],
  };

  app.setAboutPanelOptions({
    applicationName: 'Goalkeeper',
    applicationVersion: app.getVersion(),
    iconPath: resourcePath('icon-256.png'),
  });
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [application] : []),
      {
        label: '&File',
        submenu: [
          go('New goal…', 'new-goal', 'N'),
          ...(isMac ? [] : [settings]),
          SEPARATOR,
          { role: 'close' },
          ...(isMac ? [] : [quit]),
        ],
      },
      { role: 'editMenu' },
      {
        label: '&View',
        submenu: [
          go('Commands…', 'commands', 'K'),
          go('Next goal that needs me', 'next-needing-me', 'J'),
          go('Schedules', 'schedules'),
          SEPARATOR,
          ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
        ],
      },
      ...(isMac ? roles('windowMenu') : []),
      {
        role: 'help',
        submenu: [
          go('Check set-up', 'setup'),
          open('Open log', logPathIn(dataDir)),
          open('Open data folder', dataDir),
          ...(isMac ? [] : [SEPARATOR, ...roles('about')]),
        ],
      },
    ]),
  );
}
