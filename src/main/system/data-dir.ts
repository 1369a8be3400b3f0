import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder that holds settings, goals and the log. The app and the command line must agree on it. */
export function dataDir(env: NodeJS.ProcessEnv): string {
  if (env.GOALKEEPER_DATA_DIR) return resolve(env.GOALKEEPER_DATA_DIR);
  if (process.platform === 'win32')
    return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Goalkeeper');
  const home = env.HOME || homedir();
  if (process.platform === 'darwin') return join(home, 'Library', 'Application Support', 'Goalkeeper');
  return join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'goalkeeper');
}
