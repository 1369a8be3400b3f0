import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import type { Cli } from '../support/cli';
import { CHECK, startCliWorld, type CliWorld } from '../support/cli-world';

/** The commands that steer a goal, in each status, as a script calls them. */

let world: CliWorld;
let cli: Cli;

const inProject = () => ['--dir', world.server.project()];
const ended = async (...args: string[]) => (await cli.call(['run', ...args, ...inProject()])).value;

const GOAL_THAT_IS = {
  active: () => cli.json(['start', 'HANG', ...inProject()]),
  async paused() {
    const { id } = await GOAL_THAT_IS.active();
    // Before round 1, a message is only kept.
    await vi.waitUntil(async () => (await cli.json(['show', id])).rounds > 0, 60_000);
    return cli.json(['pause', id]);
  },
  blocked: () => ended('IDLE', '--check', CHECK, '--max-rounds', '1'),
  budgetLimited: () => ended('IDLE', '--check', CHECK, '--tokens', '50'),
  complete: () => ended('IDLE'),
};

beforeAll(async () => {
  world = await startCliWorld(2);
  cli = world.newCli();
  await cli.json(['config', 'set', 'minRoundIntervalMs', '0']);
  await cli.serve(world.onServer);
});
afterAll(() => world.stop());

describe.concurrent.for(Object.keys(GOAL_THAT_IS))('a goal that is %s', (status) => {
  test('takes what it can, and refuses the rest with a way on', async () => {
    const { id, sessionId } = await GOAL_THAT_IS[status]();
    const on = (command: string, ...args: string[]) => [command, id, ...args];
    expect(await cli.json(on('instructions'))).toMatchObject({ status, instructions: [] });
    expect(await cli.refusal(on('instructions', '--remove', '1'))).toMatch(/no instruction 1/);
    expect(await cli.refusal(on('answer', 'Yes'))).toContain(status === 'complete' ? 'reopen' : 'message');
    const edit = on('edit', '--model', 'scripted/small', '--unattended', '--fallback', 'scripted/worker');

    if (status === 'complete') {
      for (const args of [edit, on('resume', '--fresh'), on('finish'), on('message', 'More')])
        expect(await cli.refusal(args)).toContain(`goalkeeper reopen ${id}`);
      expect(await cli.refusal(on('reopen', ' '))).toMatch(/empty/);
      expect(await cli.refusal(on('reopen', 'More', '--tokens', '1'))).toMatch(/budget/);
      const twice = await Promise.all([1, 2].map(() => cli.call(on('reopen', 'HANG', '--cost', '5'))));
      expect(twice.filter(({ code }) => code === 0)).toHaveLength(1);
      expect(await cli.json(on('show'))).toMatchObject({ status: 'active', limits: { cost: 5 } });
      return;
    }

    expect(await cli.refusal(on('reopen', 'More'))).toMatch(/Only a complete goal.* is [a-z ]+\./);
    expect(await cli.refusal(on('edit', '--fallback', 'scripted/nope'))).toMatch(/no model/);
    expect(await cli.json(edit)).toMatchObject({
      status,
      model: 'scripted/small',
      unattended: true,
      fallbackModels: ['scripted/worker'],
    });
    expect(await cli.json(on('edit', '--no-unattended', '--no-fallback'))).toMatchObject({
      unattended: false,
      fallbackModels: [],
    });
    expect((await cli.json(on('message', 'HANG, and use tabs'))).instructions).toMatchObject([
      { text: 'HANG, and use tabs', ...(status === 'budgetLimited' && { pending: true }) },
    ]);
    if (status === 'paused' || status === 'blocked')
      await expect.poll(async () => (await cli.json(on('show'))).personTurn?.kind).toBe('working');
    expect(await cli.json(on('instructions', '--remove', '1'))).toMatchObject({ instructions: [] });

    if (status === 'active')
      for (const args of [on('resume', '--fresh'), on('finish')])
        expect(await cli.refusal(args)).toMatch(/Pause it/);
    // The agent hangs in its answer to the message, and a resume would wait for that.
    if (status !== 'budgetLimited') await cli.json(on('pause'));
    await cli.json(on('resume', '--fresh', '--tokens', 'none', '--objective', 'HANG again'));
    await expect.poll(async () => (await cli.json(on('show'))).sessionId).not.toBe(sessionId);
    await cli.json(on('pause'));
    await expect
      .poll(async () => (await cli.call(on('finish'))).value)
      .toMatchObject({ status: 'complete', evidence: { byPerson: true } });
  });
});

test.for(['blocked', 'budgetLimited'])('"finish" ends a goal that is %s', async (status) => {
  const { id } = await GOAL_THAT_IS[status]();
  expect(await cli.json(['finish', id])).toMatchObject({ status: 'complete', evidence: { byPerson: true } });
});

test('--allow-dir takes a folder as it is typed in the shell', async () => {
  const folder = mkdtempSync(join(cli.scratch, 'allowed-'));
  const typed = `${folder.slice(cli.scratch.length + 1)}/`;
  const goal = await ended('IDLE', '--allow-dir', typed, '--unattended', '--fallback', 'scripted/small');
  expect(goal).toMatchObject({ status: 'complete', allowedDirectories: [folder] });
});
