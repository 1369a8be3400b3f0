import { describe, expect, test } from 'vitest';
import { MODELS, PRICES } from '../../src/sample/offline-opencode';
import { versions } from '../support/opencode';
import { useStage, verdict } from '../support/stage';

const THIRTY_CENTS = { input: 0, output: 0.3 / (PRICES.worker.output / 1e6) };

describe.each(versions(2))('limits on OpenCode %i', (major) => {
  const { scene } = useStage({ major });

  test.concurrent('a cost cap stops one long turn at the step that crosses it, and can be raised', async (context) => {
    const s = await scene(context, {
      // The fifth step never ends by itself, so only the budget can end the turn.
      worker: ({ lastUser }) =>
        lastUser.includes('resumed')
          ? 'Finished.'
          : s.worked.length > 4
            ? { hold: true }
            : { calls: [{ shell: 'true' }], usage: THIRTY_CENTS },
    });
    const { id } = await s.start({ limits: { cost: 1 }, checks: [{ command: 'true' }] });
    const stopped = await s.wound(id);
    expect(stopped).toMatchObject({
      status: 'budgetLimited',
      reason: 'cost',
      rounds: 1,
      usage: { cost: expect.closeTo(1.2) },
    });
    expect((await s.opencode.read(stopped, null))?.members).toMatchObject([{ busy: false }]);
    expect(s.judged).toEqual([]);

    await expect(s.app.execute('resumeGoal', s.app.at(id))).rejects.toThrow(/Change that budget/);
    await s.app.execute('resumeGoal', { ...s.app.at(id), edit: { limits: { cost: 5 } } });
    expect(await s.app.settled(id)).toMatchObject({ status: 'complete', rounds: 2 });
  });

  test.concurrent('with no budget named, new harmless calls end at the default one', async (context) => {
    const s = await scene(context, {
      worker: () =>
        s.worked.length > 17
          ? { hold: true }
          : {
              calls: [{ shell: `echo ${s.worked.length}` }],
              // With more tokens than this, OpenCode 1 compacts the session.
              usage: { input: 0, output: THIRTY_CENTS.output * 5 },
            },
    });
    expect(await s.wound((await s.start({})).id)).toMatchObject({
      status: 'budgetLimited',
      rounds: 1,
      limits: { cost: 25 },
      usage: { cost: expect.closeTo(25.5) },
    });
  });

  test.concurrent('one ledger counts the worker, its sub-agent and both judges, and not the history', async (context) => {
    const s = await scene(context, {
      worker({ lastUser, afterTool }) {
        if (lastUser.includes('Before')) return { text: 'Hello.', usage: { input: 9_000, output: 1_000 } };
        if (lastUser.includes('Help with')) return { text: 'Helped.', usage: { input: 300, output: 30 } };
        // Perfect caching: each step reads the whole of the one before from the cache.
        if (afterTool) return { text: 'Finished.', usage: { input: 10_800, cached: 10_600, output: 50 } };
        return {
          calls: [{ subagent: `Help with ${s.tag}.` }],
          usage: { input: 10_500, cached: 10_000, output: 100, reasoning: 40 },
        };
      },
      judge: () => ({ text: verdict('complete'), usage: { input: 7, output: 3 } }),
    });
    const session = await s.person.newSession(s.directory);
    await s.person.say(session, `Before ${s.tag}.`);
    const { spend, usage } = await s.wound((await s.start({ sessionId: session.sessionId })).id);

    const snapshot = 10_800 + 50 - (9_000 + 1_000);
    expect([spend.worker.tokens, spend.subagents.tokens, spend.judges.tokens]).toEqual([snapshot, 330, 20]);
    expect(usage).toMatchObject({ tokens: snapshot + 350, cachedTokens: 20_600 });
  });

  test.concurrent("a sub-agent's steps spend the token budget while its parent waits", async (context) => {
    const s = await scene(context, {
      worker({ lastUser, afterTool }) {
        if (!lastUser.includes('Help with')) return { calls: [{ subagent: `Help with ${s.tag}.` }] };
        return afterTool
          ? { hold: true }
          : { calls: [{ shell: 'true' }], usage: { input: 5_000, output: 0 } };
      },
    });
    const goal = await s.wound((await s.start({ limits: { tokens: 2_000 } })).id);
    expect(goal).toMatchObject({ reason: 'tokens', spend: { subagents: { tokens: 5_000 } } });
    expect((await s.opencode.read(goal, null))?.members).toMatchObject([{ busy: false }, { busy: false }]);
  });

  test.concurrent('a verifier that runs past the budget is stopped, counted and discarded', async (context) => {
    const s = await scene(context, {
      worker: () => 'Finished.',
      judge({ tools, afterTool }) {
        if (tools.length === 0) return verdict('complete');
        return afterTool
          ? { hold: true }
          : { calls: [{ read: 'README.md' }], usage: { input: 5_000, output: 0 } };
      },
    });
    const goal = await s.wound((await s.start({ limits: { tokens: 2_000 } })).id);
    expect(goal).toMatchObject({ reason: 'tokens', spend: { judges: { tokens: 5_110 } } });
    expect((await s.opencode.read(goal, null))?.members).toHaveLength(1);
  });

  test.concurrent('the time budget ends a turn that never would', async (context) => {
    const s = await scene(context, { worker: () => ({ hold: true }) });
    const goal = await s.wound((await s.start({ limits: { timeMs: 3_000 } })).id);
    expect(goal).toMatchObject({ status: 'budgetLimited', reason: 'time' });
    expect(goal.workingMs).toBeGreaterThanOrEqual(3_000);
    expect((await s.opencode.read(goal, null))?.members).toMatchObject([{ busy: false }]);
  });

  test.concurrent('the time budget ends a check that never would', async (context) => {
    const s = await scene(context, { worker: () => 'Finished.' });
    const { id } = await s.start({ checks: [{ command: 'sleep 600' }], baseline: false });
    const { workingMs } = await s.app.until(id, ({ activity }) => activity?.kind === 'checking');
    await s.app.execute('editGoal', { ...s.app.at(id), limits: { timeMs: workingMs + 3_000 } });
    expect(await s.wound(id)).toMatchObject({ reason: 'time', rounds: 1, review: null });
  });

  test.concurrent('the daily budget spans goals, cleared ones included', async (context) => {
    const s = await scene(context, { worker: () => ({ text: 'Finished.', usage: THIRTY_CENTS }) });
    await s.app.execute('updateSettings', { dailyCostBudget: 0.5 });
    const first = await s.wound((await s.start({ checks: [{ command: 'true' }] })).id);
    await s.app.execute('clearGoal', s.app.at(first.id));
    const second = await s.app.settled((await s.start()).id);
    expect([first.status, second.reason]).toEqual(['complete', 'daily-cost']);
  });

  test.concurrent('a model with no price is shown so, and a cost budget on it is refused', async (context) => {
    const s = await scene(context, { worker: () => ({ hold: true }) });
    await expect(s.start({ model: MODELS.unpriced, limits: { cost: 5 } })).rejects.toThrow(/no price/);
    expect(await s.app.execute('listGoals', {})).toEqual([]);
    const { id, unpriced } = await s.start({ model: MODELS.unpriced });
    expect(unpriced).toBe(true);
    await expect(s.app.execute('editGoal', { ...s.app.at(id), limits: { cost: 5 } })).rejects.toThrow(
      /no price/,
    );
  });
});
