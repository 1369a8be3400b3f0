import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Version 0.1.0, which stores goals in format 1. */
const COMMIT = 'c631d6c';
const ROOT = join(import.meta.dirname, '..', '..');

/** A shallow clone or an unpacked archive lacks it. */
export const hasRelease = () => spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: ROOT }).status === 0;

/** Builds the release from git's history, on today's packages. The caller removes the folder. */
export function buildRelease(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'goalkeeper-release-')));
  const archive = join(folder, 'source.tar');
  execFileSync('git', ['archive', '--output', archive, COMMIT], { cwd: ROOT });
  execFileSync('tar', ['-xf', archive], { cwd: folder });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  execFileSync('npm', ['run', 'build'], { cwd: folder, stdio: 'pipe' });
  return folder;
}
