import type { Execute } from '../../shared/commands';
import type { RuntimeEvent } from '../../shared/events';
import type { Connections } from '../opencode/connections';
import type { Prover } from '../proof/prover';
import type { DataFolder } from '../storage/data-folder';
import type { GoalStore } from '../storage/goal-store';
import type { SettingsStore } from '../storage/settings-store';
import type { Clock } from '../system/clock';
import type { Emitter } from '../system/emitter';
import type { Log } from '../system/log';
import type { Secrets } from '../system/secrets';
import type { Shell } from '../system/shell';

/** What the handlers of commands have to work with. */
export interface Services {
  folder: DataFolder;
  clock: Clock;
  log: Log;
  env: NodeJS.ProcessEnv;
  secrets: Secrets;
  localShell: Shell;
  goals: GoalStore;
  settings: SettingsStore;
  connections: Connections;
  prover: Prover;
  events: Emitter<RuntimeEvent>;
  /** Emits after the machine slept or its clock jumped. */
  woke: Emitter<void>;
  execute: Execute;
}
