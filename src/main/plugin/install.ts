import { readFile, rm, rmdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { PluginStatus } from '../../shared/commands/plugin';
import { messageOf, Refusal } from '../../shared/errors';
import { writeWhole } from '../system/write-whole';

/** How each of the plugin's files begins, in every version. */
const SIGNATURE = "// Goalkeeper's plugin for OpenCode";

type PluginPaths = [server: string, toast: string];

/** Both versions of OpenCode load what lies in this folder, so no configuration file has to change. */
function pluginPaths(env: NodeJS.ProcessEnv): PluginPaths {
  const configHome = env.XDG_CONFIG_HOME || join(env.HOME || homedir(), '.config');
  const folder = resolve(env.OPENCODE_CONFIG_DIR || join(configHome, 'opencode'), 'plugins');
  return [join(folder, 'goalkeeper.ts'), join(folder, 'goalkeeper-toast', 'tui.ts')];
}

export async function pluginStatus(env: NodeJS.ProcessEnv): Promise<PluginStatus> {
  const paths = pluginPaths(env);
  const authors = await Promise.all(paths.map(authorOf));
  return { installed: authors.every((author) => author === 'goalkeeper'), paths };
}

export function installPlugin(env: NodeJS.ProcessEnv, dataDir: string): Promise<PluginStatus> {
  return changePlugin(env, async ([serverPath, toastPath]) => {
    // The bundler embeds these as text, so they are there in a packaged app too.
    const { default: server } = await import('../../plugin/goalkeeper.ts?raw');
    const { default: toast } = await import('../../plugin/toast.ts?raw');
    writeWhole(toastPath, toast);
    writeWhole(
      serverPath,
      server.replace("'{{dataDir}}'", () => JSON.stringify(resolve(dataDir))),
    );
  });
}

export function removePlugin(env: NodeJS.ProcessEnv): Promise<PluginStatus> {
  return changePlugin(env, async (paths) => {
    for (const path of paths.toReversed()) {
      await rm(path, { force: true });
      // This fails, as it should, on a folder that holds anything else.
      await rmdir(dirname(path)).catch(() => {});
    }
  });
}

async function changePlugin(
  env: NodeJS.ProcessEnv,
  change: (paths: PluginPaths) => Promise<void>,
): Promise<PluginStatus> {
  const paths = pluginPaths(env);
  for (const path of paths) {
    if ((await authorOf(path)) !== 'other') continue;
    throw new Refusal(
      'conflict',
      `${path} is not Goalkeeper's plugin, so it is left alone. Rename it first.`,
    );
  }
  await change(paths).catch((error: unknown) => {
    throw new Refusal(
      'storage',
      `Could not change the plugin: ${messageOf(error)}. Check that folder's permissions.`,
    );
  });
  return pluginStatus(env);
}

async function authorOf(path: string): Promise<'goalkeeper' | 'other' | null> {
  try {
    return (await readFile(path, 'utf8')).includes(SIGNATURE) ? 'goalkeeper' : 'other';
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '') ? null : 'other';
  }
}
