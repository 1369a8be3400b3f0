import { app } from 'electron';
import { createHash } from 'node:crypto';
import { messageOf } from '../../shared/errors';
import type { DataFolder } from '../storage/data-folder';
import { readText } from '../storage/disk';
import { autostartEntry, launchAgentEntry } from './login-entry';

/** Each data folder has an entry of its own, so that a demo never removes the person's. */
function entryName(dataDir: string): string {
  return `goalkeeper-${createHash('sha256').update(dataDir).digest('hex').slice(0, 8)}`;
}

function apply(wanted: boolean, { root, disk }: DataFolder, platform: NodeJS.Platform): void {
  const name = entryName(root);
  // An AppImage's own path lies in a mount that is gone after it quits.
  const program = (app.isPackaged && process.env.APPIMAGE) || process.execPath;
  const args = [
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(process.defaultApp ? [app.getAppPath()] : []),
    '--hidden',
    '--data-dir',
    root,
  ];
  // Electron quotes the path and each argument itself.
  if (platform === 'win32')
    return app.setLoginItemSettings({ name, openAtLogin: wanted, path: program, args });
  const command = [program, ...args];
  const { path, text } =
    platform === 'darwin' ? launchAgentEntry(name, command) : autostartEntry(name, command, process.env);
  if (!wanted) disk.remove(path);
  // An entry that still starts this app is left alone: the desktop may have marked it as turned off.
  else if (!readText(disk, path)?.startsWith(text)) disk.write(path, text);
}

export function setStartAtLogin(wanted: boolean, folder: DataFolder, platform = process.platform): void {
  try {
    apply(wanted, folder, platform);
  } catch (error) {
    folder.report(`Could not change whether Goalkeeper starts at login: ${messageOf(error)}`);
  }
}
