import { describe, expect, test } from 'vitest';
import { dueOf } from '../../src/main/goals/transitions';
import { VERSIONS } from '../support/opencode';
import { startProxy } from '../support/proxy';
import { roundOf, useStage, verdict } from '../support/stage';

const PASSES = { checks: [{ command: 'true' }] };
/** Makes OpenCode run through its own retries in a moment. */
const AT_ONCE = { 'retry-after-ms': '1' };

describe.each(VERSIONS)('recovery on OpenCode %i', (major) => {
  const { scene, server } = useStage({ major });

  test.concurrent('a turn that ended while the app was closed is judged at start-up', async (context) => {
    let release = () => {};
    const s = await scene(context, {
      worker: () => ({ text: 'Finished.', hold: new Promise<void>((resolve) => (release = resolve)) }),
    });
    const goal = await s.start(PASSES);
    await context.expect.poll(() => s.worked).toHaveLength(1);
    await s.restart(async () => {
      release();
      await context.expect.poll(async () => (await s.opencode.read(goal, null))?.turn.state).toBe('finished');
    });
    expect(await s.app.settled(goal.id)).toMatchObject({ status: 'complete', rounds: 1 });
    expect(s.worked).toHaveLength(1);
  });

  test.concurrent('a restart in mid-audit audits again, and leaves no throw-away session', async (context) => {
    const s = await scene(context, {
      worker: () => 'Finished.',
      judge: () => (s.judged.length === 1 ? { hold: true } : verdict('complete')),
    });
    const { id } = await s.start(PASSES);
    await context.expect.poll(() => s.judged).toHaveLength(1);
    await s.restart();
    const goal = await s.wound(id);
    expect(goal).toMatchObject({ status: 'complete', rounds: 1 });
    expect((await s.opencode.read(goal, null))?.members).toHaveLength(1);
  });

  test.concurrent('afterRestart: pause leaves the re-arming to the person', async (context) => {
    const s = await scene(context, {
      worker: (request) => (roundOf(request) === 1 ? { hold: true } : 'Finished.'),
    });
    await s.app.execute('updateSettings', { afterRestart: 'pause' });
    const { id } = await s.start(PASSES);
    await context.expect.poll(() => s.worked).toHaveLength(1);
    await s.restart();
    expect(await s.wound(id)).toMatchObject({ status: 'paused', reason: 'restart' });
    await s.app.execute('resumeAll', {});
    expect(await s.app.settled(id)).toMatchObject({ status: 'complete', rounds: 2 });
  });

  test.concurrent("an outage that outlasts OpenCode's retries is waited out, and costs no round", async (context) => {
    const s = await scene(context, {
      worker: ({ lastUser }) =>
        lastUser.includes('continued') ? 'Finished.' : { status: 503, headers: AT_ONCE },
    });
    const { id } = await s.start(PASSES);
    expect(await s.app.settled(id)).toMatchObject({ status: 'complete', rounds: 1 });
    expect((await s.app.execute('getTimeline', { id })).map(({ type }) => type)).toContain('waited');
  });

  test.concurrent('a usage limit with a reset time gets one prompt after that time, across a restart', async (context) => {
    const resetsAt = Math.ceil(Date.now() / 1_000) + 25;
    const limit = {
      status: 429,
      message: 'The usage limit has been reached',
      details: { type: 'usage_limit_reached', resets_at: resetsAt },
      headers: AT_ONCE,
    };
    const prompted: number[] = [];
    const s = await scene(context, {
      worker: ({ lastUser }) =>
        lastUser.includes('continued') ? (prompted.push(Date.now()), 'Finished.') : limit,
    });
    const { id } = await s.start(PASSES);
    await s.app.until(id, () => dueOf(s.app.services.goals.record(id))?.wait);
    await s.restart();
    expect(await s.app.settled(id)).toMatchObject({ status: 'complete', rounds: 1 });
    expect(prompted).toHaveLength(1);
    expect(prompted[0]).toBeGreaterThanOrEqual(resetsAt * 1_000);
  });

  test.concurrent('a wrong key blocks at once, and names the cause', async (context) => {
    const s = await scene(context, {
      worker: () => ({ status: 401, message: 'Incorrect API key provided.' }),
    });
    const goal = await s.app.settled((await s.start()).id);
    expect(goal).toMatchObject({
      reason: 'provider-error',
      note: expect.stringContaining('Incorrect API key'),
    });
    expect(s.worked).toHaveLength(1);
  });

  test.concurrent('a goal moves on while its event stream is silent', async (context) => {
    const proxy = await startProxy(server().endpoint, ({ url }) =>
      /\/event(\?|$)/.test(url!) ? 'mute' : null,
    );
    context.onTestFinished(proxy.stop);
    const s = await scene(context, {
      server: proxy.endpoint,
      worker: () => ({ text: 'It is now Finished.', wordDelayMs: 300 }),
    });
    expect(await s.app.settled((await s.start(PASSES)).id)).toMatchObject({ status: 'complete', rounds: 1 });
  });

  test.concurrent('a refused prompt and a failed read are tried again, and no round is charged for them', async (context) => {
    const faults = new Set<RegExp>();
    const proxy = await startProxy(server().endpoint, ({ method, url }) => {
      const fault = [...faults].find((pattern) => pattern.test(`${method} ${url}`));
      return fault && faults.delete(fault) ? 'refuse' : null;
    });
    context.onTestFinished(proxy.stop);
    const s = await scene(context, { server: proxy.endpoint, worker: () => 'Finished.' });
    faults.add(/^POST .*\/prompt/).add(/^GET .*\/message/);
    expect(await s.app.settled((await s.start(PASSES)).id)).toMatchObject({ status: 'complete', rounds: 1 });
    expect([faults.size, s.worked.length]).toEqual([0, 1]);
  });

  test('OpenCode is killed in mid-turn: the goal shows offline, then goes on in the same round', async (context) => {
    const s = await scene(context, {
      worker: ({ lastUser }) => (lastUser.includes('continued') ? 'Finished.' : { hold: true }),
    });
    const { id } = await s.start(PASSES);
    await context.expect.poll(() => s.worked).toHaveLength(1);
    await server().kill();
    await s.app.until(id, ({ activity }) => activity?.kind === 'offline');
    await server().restart();
    expect(await s.app.settled(id)).toMatchObject({ status: 'complete', rounds: 1 });
    expect(s.worked.map(roundOf)).toEqual([1, 1]);
  });
});
