import type { Shell, ShellOptions, ShellResult } from '../system/shell';

/**
 * Runs a POSIX script where the files are, as one command, since each costs a round trip on a server.
 * Windows has no `sh` on its path, but git brings one and runs aliases with it.
 */
export function runScript(
  { shell, remote }: { shell: Shell; remote: boolean },
  script: string,
  args: string[],
  options: ShellOptions,
): Promise<ShellResult & { stderr: string }> {
  if (remote || process.platform !== 'win32')
    return shell.exec('/bin/sh', ['-c', script, 'sh', ...args], options);
  const alias = `alias.goalkeeper=!main() {\ncd "./$GIT_PREFIX"\n${script}\n}; main`;
  return shell.exec('git', ['-c', alias, 'goalkeeper', ...args], options);
}
