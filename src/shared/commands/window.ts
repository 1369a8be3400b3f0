import { z } from 'zod';
import type { ConnectionInfo } from '../connection';
import type { Destination } from '../events';
import type { Settings } from '../settings';
import { command } from './define';
import { byId, nothing, type Overview } from './goals';

export interface FirstScreen {
  /** Where the window was opened to go. */
  destination: Destination | null;
  host: { version: string; platform: string; home: string };
  /** With only the newest of the complete goals. */
  overview: Overview;
  settings: Settings;
  connections: ConnectionInfo[];
}

/** Commands that need a desktop. They are served to the window only. */
export const windowCommands = {
  /** Called once the window listens for events. At launch it is answered before the runtime has started. */
  windowReady: command<FirstScreen>('window')(nothing),
  pickFolder: command<string | null>('window')(nothing),
  /** Lets the person choose a plan or objective file, and returns its text. */
  pickObjectiveFile: command<string | null>('window')(nothing),
  copyText: command<null>('window')(z.object({ text: z.string() })),
  /** Only http and https links open. */
  openLink: command<null>('window')(z.object({ url: z.string().max(8_000) })),
  openGoalFolder: command<null>('window')(byId),
  openLog: command<null>('window')(nothing),
};
