import { unwatchFile, watchFile } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Endpoint } from '../api';
import { homeOf } from './binaries';
import { environmentOf, listProcesses, sendSignal } from './processes';

const WATCH_MS = 300;

const registrationSchema = z.object({
  url: z.string(),
  pid: z.number().int().positive(),
  password: z.string().optional(),
});

/** The background service that OpenCode 2's own interface starts. It is the person's: Goalkeeper only reads. */
export interface Service {
  pid: number;
  endpoint: Endpoint;
}

function registrationOf(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_STATE_HOME || join(homeOf(env), '.local', 'state'), 'opencode', 'service.json');
}

/** Null where none runs. A killed service leaves its file behind, and its pid may be another program's by now. */
export async function findService(env: NodeJS.ProcessEnv): Promise<Service | null> {
  const registration = await readFile(registrationOf(env), 'utf8')
    .then((text) => registrationSchema.parse(JSON.parse(text)))
    .catch(() => null);
  if (!registration || !sendSignal(registration.pid, 0)) return null;
  const { url, pid, password = null } = registration;
  const owner = (await listProcesses()).find((candidate) => candidate.pid === pid);
  if (!owner || !/\bserve\b/.test(owner.commandLine)) return null;
  return { pid, endpoint: { url, username: 'opencode', password } };
}

/** The pid of a service that runs for this person, also in the seconds before it writes its file. */
export async function findServiceProcess(env: NodeJS.ProcessEnv): Promise<number | null> {
  for (const { pid, commandLine } of await listProcesses()) {
    if (!/^"?[^"]*opencode\S* serve (.* )?--service( |$)/.test(commandLine) || !sendSignal(pid, 0)) continue;
    const its = await environmentOf(pid);
    if (its ? its.HOME && registrationOf(its) === registrationOf(env) : homeOf(env) === userInfo().homedir)
      return pid;
  }
  return null;
}

/** Polls, since the file's folder need not exist yet. Returns a function that ends the watch. */
export function watchService(env: NodeJS.ProcessEnv, onChange: () => void): () => void {
  const path = registrationOf(env);
  watchFile(path, { interval: WATCH_MS, persistent: false }, onChange);
  return () => unwatchFile(path, onChange);
}
