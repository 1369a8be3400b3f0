import electronLog from 'electron-log/node.js';
import { logPathIn, type Log } from './log';

const ROTATE_AT_BYTES = 2 * 1024 * 1024;

/** Writes to a file only, since stdout belongs to the command line. One older file is kept. */
export function createFileLog(dataDir: string): Log {
  const path = logPathIn(dataDir);
  const logger = electronLog.create({ logId: path });
  logger.transports.console.level = false;
  logger.transports.file.resolvePathFn = () => path;
  logger.transports.file.maxSize = ROTATE_AT_BYTES;
  logger.transports.file.writeOptions = { flag: 'a', mode: 0o600, encoding: 'utf8' };
  return {
    info: (message) => logger.info(message),
    warn: (message) => logger.warn(message),
    error: (message) => logger.error(message),
  };
}
