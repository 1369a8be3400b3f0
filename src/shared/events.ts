import type { ConnectionInfo } from './connection';
import type { GoalSummary } from './goal';
import type { Settings } from './settings';

/** What the runtime tells the window and the command line, unasked. */
export type RuntimeEvent =
  | { type: 'goals'; changed: GoalSummary[]; removed: string[]; costToday: number }
  /** The agent wrote text or called a tool: `getLive` has something new. */
  | { type: 'live'; goalId: string }
  | { type: 'connections'; connections: ConnectionInfo[] }
  | { type: 'settings'; settings: Settings }
  | { type: 'schedules' }
  /** Trouble with the data folder, such as a file that was moved aside. */
  | { type: 'problems'; problems: string[] };

/** Where a notification, the tray or the menu sends the window. */
export type Destination =
  | { view: 'goal'; goalId: string }
  | { view: 'new-goal' | 'settings' | 'schedules' | 'commands' | 'next-needing-me' | 'setup' };

export type WindowEvent = RuntimeEvent | { type: 'navigate'; to: Destination };
