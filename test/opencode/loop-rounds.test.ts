import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { versions } from '../support/opencode';
import { roundOf, useStage, verdict } from '../support/stage';

describe.each(versions(1))('rounds on OpenCode %i', (major) => {
  const { scene } = useStage({ major });

  test.concurrent('a check refutes an early claim, a later round completes, and the person is told once', async (context) => {
    const s = await scene(context, {
      files: {},
      worker: (request) =>
        roundOf(request) === 3 && !request.afterTool
          ? { calls: [{ write: 'out.txt', content: 'x' }] }
          : 'Finished.',
    });
    const { id } = await s.start({
      checks: [{ command: 'test -f out.txt || { echo out.txt is missing; exit 1; }' }],
    });
    const goal = await s.wound(id);

    expect(goal).toMatchObject({ status: 'complete', proof: 'checks', rounds: 3, activity: null });
    expect(s.prompts().map(roundOf)).toEqual([1, 2, 3]);
    expect(s.prompts()[1]!.lastUser).toMatch(/^out\.txt is missing/m);
    expect(s.judged.map(({ model, tools }) => [model, tools.length > 0])).toEqual([
      ...[1, 2, 3].map(() => ['small', false]),
      ['worker', true],
    ]);
    expect(await s.opencode.read(goal, null)).toMatchObject({
      members: [{ role: 'worker' }],
      ownership: { id, status: 'complete' },
    });
    await context.expect.poll(() => s.app.notices).toHaveLength(1);
  });

  test.concurrent.for([
    ['only talks', 'I am thinking about it.', 3],
    ['fails in the same way each time', { calls: [{ shell: 'exit 7' }] }, 3],
    ['repeats one status command', { calls: [{ shell: 'git status' }] }, 4],
  ] as const)('an agent that %s stalls', async ([, reply, rounds], context) => {
    const s = await scene(context, {
      worker: ({ afterTool }) => (afterTool ? 'Hm.' : structuredClone(reply)),
    });
    expect(await s.app.settled((await s.start()).id)).toMatchObject({
      status: 'blocked',
      reason: 'stalled',
      rounds,
    });
    await context.expect.poll(() => s.app.notices).toHaveLength(1);
  });

  test.concurrent('research goes on to the round cap, and a resume grants as many rounds again', async (context) => {
    const s = await scene(context, {
      files: Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`${n}.txt`, `${n}`])),
      worker: (request) =>
        !request.afterTool
          ? { calls: [{ read: `${roundOf(request)}.txt` }] }
          : roundOf(request) < 5
            ? 'Reading.'
            : 'Finished.',
      // Research leaves no diff, so only a verifier that reads has inspected it.
      judge: ({ tools, afterTool, lastUser }) =>
        tools.length > 0 && !afterTool
          ? { calls: [{ read: '5.txt' }] }
          : verdict(lastUser.includes('Finished.') ? 'complete' : 'continue'),
    });
    const { id } = await s.start({ limits: { maxRounds: 4 } });
    expect(await s.app.settled(id)).toMatchObject({ reason: 'round-limit', rounds: 4 });
    await s.app.execute('resumeGoal', { ...s.app.at(id), edit: { limits: { maxRounds: 1 } } });
    expect(await s.app.settled(id)).toMatchObject({ status: 'complete', proof: 'inspected', rounds: 5 });
  });

  test.concurrent('a wait verdict parks the goal with no model call, and then it goes on', async (context) => {
    const s = await scene(context, {
      worker: (request) => (roundOf(request) === 1 ? 'The job is running.' : 'Finished.'),
      judge: ({ lastUser }) =>
        lastUser.includes('Finished.') ? verdict('complete') : verdict('wait', { waitSeconds: 2 }),
    });
    const { id } = await s.start({ checks: [{ command: 'true' }] });
    const { activity } = await s.app.until(id, (goal) => goal.activity?.kind === 'waiting');
    expect(await s.app.settled(id)).toMatchObject({ status: 'complete', rounds: 2 });
    expect([s.worked.length, s.judged.length]).toEqual([2, 3]);
    const timeline = await s.app.execute('getTimeline', { id });
    expect(timeline.findLast(({ type }) => type === 'prompted')!.at).toBeGreaterThanOrEqual(activity!.until!);
  });

  test.concurrent('after a compaction the whole objective is sent again, once, and the echo is no round', async (context) => {
    let overflowed = false;
    const s = await scene(context, {
      worker(request) {
        if (request.lastUser.includes('## Objective')) return `## Objective\n- ${s.tag}: only apples.`;
        if (roundOf(request) === 2 && !overflowed) {
          overflowed = true;
          return {
            status: 400,
            message: "This model's maximum context length is 200000 tokens.",
            details: { code: 'context_length_exceeded' },
          };
        }
        return roundOf(request) === 3 ? 'Finished.' : 'Apples are done.';
      },
    });
    const { id } = await s.start({
      objective: `${s.tag}: deliver apples, bread and cheese.`,
      checks: [{ command: 'true' }],
    });
    expect(await s.app.settled(id)).toMatchObject({ status: 'complete', rounds: 3 });
    const after = s.worked.filter((request) => roundOf(request) === 3);
    expect(after.map(({ lastUser }) => lastUser)).toEqual([
      expect.stringContaining('apples, bread and cheese'),
    ]);
    const happened = (await s.app.execute('getTimeline', { id })).map(({ type }) => type);
    expect(happened).toContain('compacted');
    expect(happened).not.toContain('messaged');
  });

  test.concurrent('with autoContinue off each round waits for approval, and the objective file is read live', async (context) => {
    const s = await scene(context, {
      worker: ({ lastUser }) => (lastUser.includes('Also bake') ? 'Finished.' : 'Working.'),
    });
    const { id } = await s.start({ autoContinue: false });
    const approval = (rounds: number) =>
      s.app.until(id, (goal) => goal.rounds === rounds && goal.activity?.need === 'approval');
    const file = await s.app.execute('getObjectiveFile', { id });
    await approval(1);
    expect(existsSync(file)).toBe(true);
    rmSync(file);
    await s.app.execute('approveRound', s.app.at(id));
    await approval(2);
    expect(s.prompts()[1]!.lastUser).toContain('Do the task');

    writeFileSync(file, `\ufeff${s.tag}: Also bake.\r\n`, 'utf16le');
    await s.app.execute('approveRound', s.app.at(id));
    expect(await s.app.settled(id)).toMatchObject({
      status: 'complete',
      rounds: 3,
      objective: `${s.tag}: Also bake.\r\n`,
    });
  });

  test.concurrent.for(['a moment', 'a minute'])(
    'a goal whose folder is away for %s goes on',
    async (span, context) => {
      const s = await scene(context, {
        files: {},
        worker: (request) => (roundOf(request) === 1 ? 'Working.' : 'Finished.'),
      });
      const { id } = await s.start({ autoContinue: false });
      await s.app.until(id, (goal) => goal.activity?.need === 'approval');
      renameSync(s.directory, `${s.directory}-away`);
      await s.app.execute('approveRound', s.app.at(id));
      await s.app.until(id, ({ activity }) => activity?.cause === 'folder');
      if (span === 'a minute') {
        const now = vi.spyOn(s.app.services.clock, 'now').mockImplementation(() => Date.now() + 60_000);
        expect(await s.wound(id)).toMatchObject({
          reason: 'session-gone',
          cause: 'folder-gone',
          note: expect.stringContaining(s.directory),
          actions: { main: 'resume' },
        });
        now.mockRestore();
        await s.app.execute('sendMessage', { id, text: 'It is on its way back.' });
        expect([(await s.app.execute('getGoal', { id })).instructions, s.worked.length]).toMatchObject([
          [{ pending: true }],
          1,
        ]);
      }
      renameSync(`${s.directory}-away`, s.directory);
      if (span === 'a minute') await s.app.execute('resumeGoal', s.app.at(id));
      expect(await s.app.settled(id)).toMatchObject({ status: 'complete', rounds: 2 });
      const timeline = await s.app.execute('getTimeline', { id });
      expect(timeline.filter(({ type }) => type === 'reviewed')).toHaveLength(2);
    },
  );

  test.concurrent('a goal whose session is deleted stops, and can be cleared', async (context) => {
    const s = await scene(context, { worker: () => ({ hold: true }) });
    const goal = await s.start();
    await context.expect.poll(() => s.worked).toHaveLength(1);
    await s.restart(() => s.opencode.discard(goal));
    expect(await s.app.settled(goal.id)).toMatchObject({ status: 'blocked', reason: 'session-gone' });
    await s.app.execute('clearGoal', s.app.at(goal.id));
    await context.expect.poll(() => existsSync(join(s.app.dataDir, 'goals', goal.id))).toBe(false);
  });
});
