import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CHECK, startCliWorld } from '../support/cli-world';
import { STAND_IN_GH } from '../support/morning';

test('with no app, "land" is killed in a hook and run again, and "land --pr" opens a pull request', async () => {
  const world = await startCliWorld(2);
  onTestFinished(() => world.stop());
  const { home, env } = world.server;
  mkdirSync(join(home, 'bin'));
  writeFileSync(join(home, 'bin', 'gh'), STAND_IN_GH, { mode: 0o755 });
  const cli = world.newCli({ env: { PATH: `${join(home, 'bin')}:${env.PATH}` } });
  const directory = world.server.project({ 'package-lock.json': '{}' });
  const sh = (script: string) => execSync(script, { cwd: directory, env, encoding: 'utf8' }).trimEnd();
  sh(`git config user.name Ann && git config user.email ann@example.invalid && git branch -M main
    git init -q --bare ~/origin.git && git remote add origin ~/origin.git && git push -q origin main`);
  const night = () =>
    cli.json(['run', 'Write out.txt', '--worktree', '--check', CHECK, '--dir', directory, ...world.onServer]);
  const [first, second] = [await night(), await night()];
  expect(first.warnings).toContainEqual(expect.stringContaining('--setup "npm ci"'));
  const dry = (await cli.run(['land', first.id, '--dry-run'])).stdout;
  expect(dry).toMatch(
    /Write out.txt.*Failed before and passes now.*1 file to commit for main.*added +out.txt/s,
  );

  const { landed } = await cli.json(['land', second.id, '--pr']);
  expect(landed.pullRequest).toBe('https://github.example/ann/app/pull/7');
  const report = (await cli.run(['report', second.id, '--pr'])).stdout;
  expect(sh('cat ~/gh-arguments')).toContain(report.trimEnd());

  const hook = '#!/bin/sh\ntouch ~/in-hook; until [ -f ~/go-on ]; do sleep 0.1; done';
  writeFileSync(join(directory, '.git', 'hooks', 'pre-commit'), hook, { mode: 0o755 });
  const killed = cli.launch(['land', first.id, '-m', 'Add the output']);
  await expect.poll(() => existsSync(join(home, 'in-hook'))).toBe(true);
  await killed.stop('SIGKILL');
  const shown = (await cli.run(['show', first.id])).stdout;
  expect(shown).toContain('Landing has not ended');
  sh('touch ~/go-on');
  const again = await cli.run(['land', first.id]);
  expect(again.stderr).toContain('Running the checks on the merged result');
  expect(again.stdout).toContain(`Landed on main as ${sh('git rev-parse --short=7 HEAD')}`);
  expect(sh('git log -1 --format=%s; git rev-list --count HEAD; git status --porcelain')).toBe(
    'Add the output\n2',
  );
  expect(existsSync(first.directory)).toBe(false);
});
