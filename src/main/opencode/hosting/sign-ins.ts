import { readFileSync, unwatchFile, watchFile } from 'node:fs';
import { join } from 'node:path';
import { sleep, type Clock } from '../../system/clock';
import type { OpenCode } from '../api';
import { dataFolderOf } from './binaries';

const WATCH_MS = 500;
const BUSY_RETRY_MS = 3_000;

/**
 * OpenCode 1.x reads its sign-ins once, so `opencode auth login` would have no effect on a server that the person
 * cannot see. Calls `onChange` for a new provider or key. Returns a function that ends the watch.
 */
export function watchSignIns(env: NodeJS.ProcessEnv, onChange: () => void): () => void {
  const path = join(dataFolderOf(env), 'auth.json');
  let known = signInsAt(path) ?? '[]';
  const compare = (): void => {
    const present = signInsAt(path) ?? known;
    if (present !== known) onChange();
    known = present;
  };
  watchFile(path, { interval: WATCH_MS, persistent: false }, compare);
  return () => unwatchFile(path, compare);
}

/** Leaves out OAuth tokens, which the server itself renews in this file. Null while there is no whole file. */
function signInsAt(path: string): string | null {
  try {
    const stored = JSON.parse(readFileSync(path, 'utf8')) as Record<string, { key?: string }>;
    return JSON.stringify(Object.entries(stored).map(([provider, { key }]) => [provider, key]));
  } catch {
    return null;
  }
}

/** Resolves once none of these sessions works. It empties the set, which events may go on filling. */
export async function untilQuiet(
  opencode: OpenCode,
  sessionIds: Set<string>,
  clock: Clock,
  signal: AbortSignal,
): Promise<void> {
  for (const sessionId of sessionIds) {
    sessionIds.delete(sessionId);
    const found = await opencode.findSession(sessionId);
    const state = found && (await opencode.read({ sessionId, directory: found.directory }, null));
    if (!state?.members.some(({ busy }) => busy)) continue;
    sessionIds.add(sessionId);
    await sleep(clock, BUSY_RETRY_MS, signal);
  }
}
