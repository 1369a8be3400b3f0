import { app } from 'electron';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Launch } from './launch';

/** Must match `appId` in the packager's configuration, or Windows shows no notifications. */
export const APP_ID = 'app.goalkeeper.desktop';

const waiting: Launch[] = [];
let handle = (launch: Launch): void => void waiting.push(launch);

/** False where an app already runs on this data folder. That app has then been handed the launch. */
export function claimDataFolder(launch: Launch): boolean {
  const userData = join(launch.dataDir, 'electron');
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  // Electron keeps its lock in this folder, which makes it one instance for each data folder.
  app.setPath('userData', userData);
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  app.on('second-instance', (_event, _argv, _cwd, data) => handle(data as Launch));
  return app.requestSingleInstanceLock(launch);
}

/** Also passes on the launches that came while the app was starting. */
export function onLaterLaunch(listener: (launch: Launch) => void): void {
  handle = listener;
  waiting.splice(0).forEach(listener);
}
