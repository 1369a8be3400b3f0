import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { PluginStatus } from '../../shared/commands/plugin';
import { messageOf, Refusal } from '../../shared/errors';

/** How the plugin's source begins, in every version. */
const SIGNATURE = "// Goalkeeper's plugin for OpenCode";

/** Both versions of OpenCode load every file in this folder, so no configuration file has to change. */
function pluginPath(env: NodeJS.ProcessEnv): string {
  const configHome = env.XDG_CONFIG_HOME || join(env.HOME || homedir(), '.config');
  return resolve(env.OPENCODE_CONFIG_DIR || join(configHome, 'opencode'), 'plugins', 'goalkeeper.ts');
}

export async function pluginStatus(env: NodeJS.ProcessEnv): Promise<PluginStatus> {
  const path = pluginPath(env);
  return { installed: (await authorOf(path)) === 'goalkeeper', paths: [path] };
}

export async function installPlugin(env: NodeJS.ProcessEnv, dataDir: string): Promise<PluginStatus> {
  const path = await ownPath(env);
  // The bundler embeds the text, so it is there in a packaged app too.
  const { default: source } = await import('../../plugin/goalkeeper.ts?raw');
  const text = source.replace("'{{dataDir}}'", () => JSON.stringify(resolve(dataDir)));
  await changing(path, async () => {
    await mkdir(dirname(path), { recursive: true });
    // OpenCode 2 loads a plugin the moment that it appears.
    await writeFile(`${path}.new`, text);
    await rename(`${path}.new`, path);
  });
  return pluginStatus(env);
}

export async function removePlugin(env: NodeJS.ProcessEnv): Promise<PluginStatus> {
  const path = await ownPath(env);
  await changing(path, () => rm(path, { force: true }));
  return pluginStatus(env);
}

async function ownPath(env: NodeJS.ProcessEnv): Promise<string> {
  const path = pluginPath(env);
  if ((await authorOf(path)) !== 'other') return path;
  throw new Refusal('conflict', `${path} is not Goalkeeper's plugin, so it is left alone. Rename it first.`);
}

async function authorOf(path: string): Promise<'goalkeeper' | 'other' | null> {
  try {
    return (await readFile(path, 'utf8')).includes(SIGNATURE) ? 'goalkeeper' : 'other';
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '') ? null : 'other';
  }
}

async function changing(path: string, change: () => Promise<void>): Promise<void> {
  try {
    await change();
  } catch (error) {
    throw new Refusal(
      'storage',
      `Could not change ${path}: ${messageOf(error)}. Check the folder's permissions.`,
    );
  }
}
