import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { dataDir } from '../system/data-dir';

/** What one launch of the app asks for. A second launch hands its own to the running app. */
export interface Launch {
  dataDir: string;
  /** Start in the tray, with no window. */
  hidden: boolean;
  server: string | null;
  goalId: string | null;
  sample: boolean;
}

const FLAGS = {
  'data-dir': { type: 'string' },
  hidden: { type: 'boolean' },
  server: { type: 'string' },
  goal: { type: 'string' },
  sample: { type: 'boolean' },
} as const;

/** Other arguments are Electron's and Chromium's. */
export function parseLaunch(args: string[], env: NodeJS.ProcessEnv): Launch {
  const { values } = parseArgs({ args, options: FLAGS, strict: false });
  const text = (flag: keyof typeof FLAGS): string | null => {
    const value = values[flag];
    if (value === undefined) return null;
    if (typeof value === 'string' && value !== '' && !value.startsWith('--')) return value;
    throw new Error(`--${flag} needs a value after it.`);
  };
  return {
    dataDir: resolve(text('data-dir') ?? dataDir(env)),
    hidden: values.hidden === true,
    server: text('server'),
    goalId: text('goal'),
    sample: values.sample === true,
  };
}
