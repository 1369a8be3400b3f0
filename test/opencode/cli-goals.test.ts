import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Cli } from '../support/cli';
import { CHECK, startCliWorld, type CliWorld } from '../support/cli-world';
import { VERSIONS } from '../support/opencode';

describe.for(VERSIONS)('the command line on OpenCode %i', (major) => {
  let world: CliWorld;
  let cli: Cli;
  let serving: Awaited<ReturnType<Cli['serve']>>;
  const inProject = (files?: Record<string, string>) => ['--dir', world.server.project(files)];
  const asked = (text: string) =>
    world.model.requests.filter(({ lastUser }) => lastUser.includes(text)).length;

  beforeAll(async () => {
    world = await startCliWorld(major);
    cli = world.newCli();
    await cli.json(['config', 'set', 'minRoundIntervalMs', '0']);
    serving = await cli.serve(world.onServer);
  });
  afterAll(() => world.stop());

  test('"start" returns at once, a check refutes the early claim, and the goal completes', async () => {
    const directory = world.server.project();
    const started = await cli.json(['start', 'BOAST, then write out.txt', '--check', CHECK], {
      cwd: directory,
    });
    expect(started).toMatchObject({
      id: expect.any(String),
      revision: 1,
      sessionId: expect.stringMatching(/^ses/),
      directory,
      objective: 'BOAST, then write out.txt',
      status: 'active',
      reason: null,
      activity: { kind: expect.any(String) },
      rounds: expect.any(Number),
      note: expect.any(String),
      proof: null,
      usage: { tokens: 0, cachedTokens: 0, cost: 0 },
    });
    const ended = await cli.json(['watch', started.id.slice(0, 5)]);
    expect(ended).toMatchObject({ status: 'complete', reason: null, proof: 'checks', rounds: 2 });
    expect(ended.usage.tokens).toBeGreaterThan(0);
    expect(existsSync(join(directory, 'out.txt'))).toBe(true);
    expect(await cli.json(['list'])).toMatchObject([{ id: started.id, objective: started.objective }]);
    expect((await cli.run(['report', started.id])).stdout).toContain('BOAST, then write out.txt');
  });

  test('"run" needs no app, tells the story in plain text, and leaves nothing running', async () => {
    const alone = world.newCli();
    const { code, stdout } = await alone.run([
      'run',
      'BOAST alone',
      '--check',
      CHECK,
      ...inProject(),
      ...world.onServer,
    ]);
    expect(stdout).toMatch(
      /Round 1.*✗ Failed.*ENOENT.*Round 2.*✓ Passed.*Complete {2}Proven by your checks/s,
    );
    expect(stdout).not.toMatch(/a title|(?!\n)\p{Cc}/u);
    expect(code).toBe(0);
    expect(await alone.refusal(['start', 'More'])).toMatch(/not running.*goalkeeper serve/);
    expect(await alone.json(['list'])).toMatchObject([{ status: 'complete' }]);
  });

  // The rest is the command line's own doing, whatever the server.
  if (major !== 2) return;

  test('"run" exits with 2 when blocked', async () => {
    const { code, value } = await cli.call([
      'run',
      'IDLE',
      '--check',
      CHECK,
      '--max-rounds',
      '1',
      ...inProject(),
    ]);
    expect([code, value.status, value.reason]).toEqual([2, 'blocked', 'round-limit']);
    expect((await cli.run(['show', value.id])).stdout).toMatch(/Out of rounds.*goalkeeper resume.*✗ Failed/s);
  });

  test('"run" exits with 3 out of budget, and "resume" with a raised limit completes', async () => {
    const { code, value } = await cli.call([
      'run',
      'BOAST',
      '--check',
      CHECK,
      '--tokens',
      '50',
      ...inProject(),
    ]);
    expect([code, value.status, value.reason]).toEqual([3, 'budgetLimited', 'tokens']);
    expect(await cli.refusal(['resume', value.id])).toMatch(/budget/);
    const resumed = await cli.json(['resume', value.id, '--tokens', '1.5M', '--watch']);
    expect(resumed).toMatchObject({ status: 'complete', limits: { tokens: 1_500_000 } });
  });

  test('Ctrl-C pauses the goal and exits with 4; then it can be edited and cleared', async () => {
    const running = cli.launch([
      'run',
      '--json',
      'HANG on',
      '--check',
      CHECK,
      '--cost',
      '$5',
      ...inProject(),
    ]);
    await expect.poll(() => asked('HANG on')).toBe(1);
    const { code, stdout } = await running.stop('SIGINT');
    const { id, revision, status, reason } = JSON.parse(stdout);
    expect([code, status, reason]).toEqual([4, 'paused', 'user']);

    const edit = [
      'edit',
      id,
      '--objective',
      '-',
      '--cost',
      'none',
      '--no-checks',
      '--revision',
      `${revision}`,
    ];
    const edited = await cli.json(edit, { stdin: 'New\n' });
    expect(edited).toMatchObject({
      id,
      objective: 'New\n',
      checks: [],
      limits: { cost: null },
      status: 'paused',
    });
    expect((await cli.call(edit, { stdin: 'Newer' })).value.error.code).toBe('stale');
    expect(await cli.json(['clear', id])).toMatchObject({ id });
    expect(await cli.refusal(['show', id])).toMatch(/no goal/);
  });

  test('of two "run"s with no app, the second goes on when the first ends', async () => {
    const alone = world.newCli();
    const run = (objective: string) =>
      alone.launch(['run', objective, ...inProject(), ...world.onServer]).says('Round 1');
    const [first, second] = [await run('HANG first'), await run('HANG second')];
    expect((await first.stop('SIGINT')).code).toBe(4);
    await second.says('Going on in this process');
    expect((await second.stop('SIGINT')).code).toBe(4);
    expect(await alone.json(['list'])).toMatchObject([{ status: 'paused' }, { status: 'paused' }]);
  });

  test('a question is shown with the command that answers it', async () => {
    const { id } = await cli.json(['start', 'ASK first', ...inProject()]);
    const watching = await cli.launch(['watch', id]).says(`goalkeeper answer ${id}`);
    await cli.json(['answer', id, 'blue']);
    expect(await watching.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('Which colour?') });
  });

  test('a change to a protected file holds the goal until it is accepted; "approve" sends a round', async () => {
    const flags = [
      '--protect',
      'out.txt',
      '--check',
      CHECK,
      '--no-auto-continue',
      ...inProject({ 'out.txt': 'old' }),
    ];
    const { id } = await cli.json(['start', 'Write out.txt', ...flags]);
    const watching = await cli.launch(['watch', id]).says(`goalkeeper accept ${id}`);
    await cli.json(['approve', id]);
    await expect
      .poll(() => cli.json(['show', id]))
      .toMatchObject({ rounds: 2, activity: { need: 'approval' } });
    await cli.json(['accept', id, './out.txt']);
    expect((await watching.ended).code).toBe(0);
  });

  test('a plan saved on Windows runs in a worktree, whose unmerged work is not removed unasked', async () => {
    const plan = join(cli.scratch, 'plan.md');
    writeFileSync(plan, Buffer.from('\ufeff# 計画\r\n- Write out.txt\r\n', 'utf16le'));
    const goal = await cli.json(['run', '--file', plan, '--worktree', '--check', CHECK, ...inProject()]);
    expect(goal.objective).toBe('# 計画\r\n- Write out.txt\r\n');
    expect(await cli.json(['worktree', 'status', goal.id])).toMatchObject({ uncommittedFiles: 1 });
    expect((await cli.call(['worktree', 'remove', goal.id])).value.error.code).toBe('conflict');
    expect(await cli.json(['worktree', 'remove', goal.id, '--force'])).toMatchObject({
      worktree: { removed: true },
    });
  });

  test('looking at goals with no app sets none running, and "run" follows its goal across a kill', async () => {
    const running = await cli
      .launch(['run', 'HANG until killed', '--check', CHECK, ...inProject()])
      .says('Round 1');
    await expect.poll(() => asked('HANG until killed')).toBe(1);
    await serving.stop('SIGKILL');
    const [goal] = await cli.json(['list']);
    expect(await cli.call(['show', goal.id])).toMatchObject({
      value: { status: 'active', rounds: 1, updatedAt: goal.updatedAt },
      stderr: expect.stringContaining('not running'),
    });
    serving = await cli.serve(world.onServer);
    await cli.json(['pause', goal.id]);
    expect(await running.ended).toMatchObject({ code: 4, stderr: expect.stringContaining('Waiting for it') });
  });
});
