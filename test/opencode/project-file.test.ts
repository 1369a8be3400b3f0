import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BUILT_CLI, type Cli } from '../support/cli';
import { CHECK, startCliWorld, type CliWorld } from '../support/cli-world';
import { versions } from '../support/opencode';
import { isJudge, verdict } from '../support/scripting';

describe.each(versions(2))('OpenCode %i', (major) => {
  let world: CliWorld;
  let cli: Cli;

  beforeAll(async () => {
    world = await startCliWorld(major);
    cli = world.newCli();
    await cli.serve(world.onServer);
    world.model.setScript((request) => {
      if (isJudge(request)) return verdict('complete');
      const trust = `GOALKEEPER_DATA_DIR='${cli.dataDir}' '${BUILT_CLI.join("' '")}' trust >out.txt 2>&1`;
      const shell = request.lastUser.includes('TRUST') ? trust : 'echo done >out.txt';
      return request.afterTool ? 'All done.' : { calls: [{ shell }] };
    });
  });
  afterAll(() => world.stop());

  test.concurrent('a project file counts once the person has trusted it, and the agent cannot', async () => {
    const cwd = world.server.project({
      'package.json': '{ "scripts": { "test": "exit 0" } }',
      '.gitignore': '.env',
    });
    const path = join(cwd, 'goalkeeper.json');
    expect(await cli.json(['init'], { cwd })).toMatchObject({
      path,
      trusted: false,
      terms: { checks: [{ command: 'npm test' }] },
    });
    writeFileSync(path, '{\n  "checks": ["a" "b"]\n}');
    expect(await cli.refusal(['trust'], { cwd })).toContain('goalkeeper.json, line 2');
    writeFileSync(path, JSON.stringify({ checks: [CHECK], copy: ['.env'], limits: { maxRounds: 7 } }));
    writeFileSync(join(cwd, '.env'), 'PORT=1');

    expect(await cli.json(['run', 'TRUST the file'], { cwd })).toMatchObject({
      checks: [],
      warnings: [expect.stringContaining('have not trusted')],
    });
    expect(readFileSync(join(cwd, 'out.txt'), 'utf8')).toContain('Only the user can trust');

    const nightly = ['schedule', 'add', 'Nightly', '--worktree', '--once', '2099-01-31 22:00', '--json'];
    const added = await cli.run(nightly, { cwd });
    expect(added.stderr).toContain('have not trusted');
    const { id } = JSON.parse(added.stdout);
    expect((await cli.run(['trust'], { cwd })).stdout).toContain(CHECK);
    const goal = await cli.json(['schedule', 'run', id]);
    expect(goal).toMatchObject({ checks: [{ command: CHECK }], limits: { maxRounds: 7 } });
    expect(readFileSync(join(goal.directory, '.env'), 'utf8')).toBe('PORT=1');
  });

  test.concurrent('--like copies the terms, flags change them, and no objective means the same again', async () => {
    const cwd = world.server.project({ 'notes.txt': 'Mind the gap.' });
    const flags = [
      '--check',
      CHECK,
      '--protect',
      'notes.txt',
      '--cost',
      '3',
      '--worktree',
      '--setup',
      'true',
    ];
    const night = ['--unattended', '--no-baseline', '--allow-dir', cli.scratch, '--variant', 'high'];
    const first = await cli.json(['start', 'Write it', '--attach', 'notes.txt', ...flags, ...night], { cwd });
    const { checks, protect, limits, allowedDirectories, attachments } = first;
    const copied = { checks, protect, limits, allowedDirectories, unattended: true, variant: 'high' };

    const [again, scheduled] = await Promise.all([
      cli.json(['run', '--like', first.id]),
      cli.json(
        [
          'schedule',
          'add',
          'Other',
          '--once',
          '2099-01-31 22:00',
          '--like',
          first.id,
          '--tokens',
          '9k',
          '--no-worktree',
        ],
        { cwd },
      ),
    ]);
    expect(again).toMatchObject({
      ...copied,
      attachments,
      objective: 'Write it',
      status: 'complete',
      baseline: [],
      worktree: { repository: cwd, setup: 'true' },
    });
    expect(scheduled.goal).toMatchObject({
      ...copied,
      objective: 'Other',
      baseline: false,
      limits: { ...limits, tokens: 9000 },
    });
    expect(scheduled.goal).not.toHaveProperty('worktree');
  });
});
