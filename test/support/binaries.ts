import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { execa } from 'execa';
import { lock } from 'proper-lockfile';

export const PINNED_V2 = '2.2.5';

/** The real OpenCode of one major version. 1.x is a dependency; 2.x is installed on first use. */
export async function opencodeBinary(major: 1 | 2): Promise<string> {
  if (major === 2) return installV2();
  const manifest = createRequire(import.meta.url).resolve('opencode-ai/package.json');
  return join(dirname(manifest), 'bin', 'opencode.exe');
}

/** OpenCode 2 is large and claims the `opencode` command, so only this platform's binary is fetched, to a cache. */
async function installV2() {
  const windows = process.platform === 'win32';
  const name = `@opencode/cli-${windows ? 'windows' : process.platform}-${process.arch}`;
  const cache = process.env.GOALKEEPER_TEST_CACHE ?? envPaths('goalkeeper-tests', { suffix: '' }).cache;
  const folder = join(cache, `opencode-${PINNED_V2}`);
  const binary = join(folder, 'node_modules', name, 'bin', windows ? 'opencode.exe' : 'opencode');
  if (existsSync(binary)) return binary;

  await mkdir(cache, { recursive: true });
  const retries = { retries: 1200, factor: 1, minTimeout: 500 };
  const release = await lock(folder, { realpath: false, stale: 60_000, retries });
  try {
    if (existsSync(binary)) return binary;
    console.error(`Installing OpenCode ${PINNED_V2} for the tests in ${folder}`);
    // Renamed when whole, so that nobody starts half a binary.
    const partial = `${folder}.partial`;
    for (const path of [partial, folder]) await rm(path, { recursive: true, force: true });
    await mkdir(partial);
    const flags = ['--no-save', '--no-audit', '--no-fund', '--ignore-scripts'];
    await execa('npm', ['install', '--prefix', partial, ...flags, `${name}@${PINNED_V2}`], { cwd: partial });
    await rename(partial, folder);
    return binary;
  } finally {
    await release();
  }
}
