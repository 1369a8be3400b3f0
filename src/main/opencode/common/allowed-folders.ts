import { posix, win32 } from 'node:path';
import { OpenCodeError } from '../api';

/** The permission that both versions ask for before a tool touches a path outside the project. */
export const OUTSIDE_PROJECT = 'external_directory';

/** The patterns that allow these folders and all below them, less those that are `allowed` already. */
export function missingFolderPatterns(directories: string[], allowed: string[]): string[] {
  return [...new Set(directories.map(folderPattern))].filter((pattern) => !allowed.includes(pattern));
}

function folderPattern(directory: string): string {
  // The server may run on another system than this one. Windows' test accepts the paths of both.
  if (!win32.isAbsolute(directory)) {
    throw new OpenCodeError('refused', `Cannot allow "${directory}". Give the folder's full path.`);
  }
  if (/[*?]/.test(directory)) {
    throw new OpenCodeError(
      'refused',
      `Cannot allow "${directory}": OpenCode reads * and ? as wildcards, which would allow other folders too.`,
    );
  }
  return (directory.startsWith('/') ? posix : win32).join(directory, '*').replaceAll('\\', '/');
}
