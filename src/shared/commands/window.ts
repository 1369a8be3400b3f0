import { z } from 'zod';
import type { Destination } from '../events';
import { command } from './define';
import { byId, nothing } from './goals';

/** Commands that need a desktop. They are served to the window only. */
export const windowCommands = {
  /** Called once the window listens for events. Returns where it was opened to go. */
  windowReady: command<{
    destination: Destination | null;
    version: string;
    platform: string;
    home: string;
  }>('window')(nothing),
  pickFolder: command<string | null>('window')(nothing),
  /** Lets the person choose a plan or objective file, and returns its text. */
  pickObjectiveFile: command<string | null>('window')(nothing),
  copyText: command<null>('window')(z.object({ text: z.string() })),
  /** Only http and https links open. */
  openLink: command<null>('window')(z.object({ url: z.string().max(8_000) })),
  openGoalFolder: command<null>('window')(byId),
  openLog: command<null>('window')(nothing),
};
