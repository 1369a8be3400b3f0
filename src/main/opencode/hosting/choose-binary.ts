import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { OpenCodeError } from '../api';
import { supportedMajor, unsupportedVersion } from '../versions';
import { bundledBinary, dataFolderOf, inspect, installedPaths, majorOf, type Binary } from './binaries';
import { loadExeca } from './load-execa';

/** Prints 1 where the database has the table that OpenCode 2 adds on first opening it. */
const FIND_V2_TABLE =
  "const { Database } = require('bun:sqlite'); console.log(new Database(process.env.GOALKEEPER_DATABASE, { readonly: true })" +
  ".query('select 1 from sqlite_master where name = ?').all('session_v2').length)";

/**
 * The person's own OpenCode, else the bundled one. Once 2.x has opened their data, 1.x is passed over: it would
 * fail, or keep sessions there that 2.x never sees.
 */
export async function chooseBinary(env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<Binary> {
  let needsV2: boolean | undefined;
  const fits = async (binary: Binary): Promise<boolean> =>
    majorOf(binary.version) !== 1 || !(needsV2 ??= await openedByV2(binary, env));

  for (const path of installedPaths(env)) {
    const binary = await inspect(path, 'path', env, signal);
    if (!binary)
      throw new OpenCodeError(
        'unreachable',
        `${path} did not tell its version. Run "opencode --version" to see why, then repair or remove that installation.`,
      );
    if (await fits(binary)) return supported(binary);
  }
  const bundled = await bundledBinary(env, signal);
  if (await fits(bundled)) return bundled;
  throw new OpenCodeError(
    'unsupported',
    `The data in ${dirname(databaseOf(env))} belongs to OpenCode 2, and only OpenCode 1 was found, which must not open it. ` +
      'Start OpenCode 2 once, put it on your PATH, or add a running server as a connection.',
  );
}

/** Told before the start, since a version that Goalkeeper cannot drive may still convert the person's data. */
function supported(binary: Binary): Binary {
  if (supportedMajor(binary.version)) return binary;
  throw unsupportedVersion(binary.version);
}

function databaseOf(env: NodeJS.ProcessEnv): string {
  return resolve(dataFolderOf(env), env.OPENCODE_DB || 'opencode.db');
}

/** Node 20 has no SQLite, but OpenCode's binary is a Bun runtime, and that has. */
async function openedByV2({ path }: Binary, env: NodeJS.ProcessEnv): Promise<boolean> {
  const database = databaseOf(env);
  if (!existsSync(database)) return false;
  const execa = await loadExeca();
  const { stdout } = await execa(path, ['-e', FIND_V2_TABLE], {
    env: { ...env, BUN_BE_BUN: '1', GOALKEEPER_DATABASE: database },
    extendEnv: false,
    cwd: dirname(database),
    stdin: 'ignore',
    timeout: 30_000,
    reject: false,
  });
  return stdout === '1';
}
