import type { Execute } from '../shared/commands';
import type { Services, Stores } from './control/services';
import type { Notifier } from './notify/notifier';
import type { Endpoint } from './opencode/api';
import type { OpenStore } from './storage/disk';
import type { Log } from './system/log';
import type { Keychain } from './system/secrets';

export interface RuntimeOptions {
  dataDir: string;
  openStore: OpenStore;
  log: Log;
  /** Passed on to OpenCode and to checks. */
  env: NodeJS.ProcessEnv;
  keychain: Keychain | null;
  notifier: Notifier;
  /** The server that the person named, in place of one found or started on this machine. */
  server: Endpoint | null;
  /** Answers commands, but runs no goal or schedule and announces nothing. */
  passive?: boolean;
  /** The goals can be read from here on. The rest starts once this resolves. */
  onStoresOpen?: (stores: Stores) => Promise<void>;
}

export interface Runtime {
  services: Services;
  /** Validates the input against the command's schema, whatever its static type. */
  execute: Execute;
  /** Ends looks, checks and the OpenCode that this runtime started. Goals stay active for the next start. */
  stop(): Promise<void>;
}
