import { join } from 'node:path';

/** Messages never hold a key or a password. */
export interface Log {
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

export const logPathIn = (dataDir: string): string => join(dataDir, 'logs', 'goalkeeper.log');
