import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { connect } from '../../src/main/opencode/connect';
import { MODELS, SCRIPTED_KEY } from '../../src/sample/offline-opencode';
import { raw, type RealHarness } from './real-harness';
import { held, type Stage } from './stage';

type RealStage = Stage<RealHarness>;

/** What both real servers do, and the fake has no need to. */
export function serverContract(stage: RealStage) {
  describe('server', () => server(stage));
  describe('histories', () => histories(stage));
  describe('provider trouble', () => providerTrouble(stage));
  describe('real judges', () => judges(stage));
}

const rateLimit = (seconds: number) =>
  raw({ status: 429, message: 'Slow down.', headers: { 'retry-after': `${seconds}` } });

function server(stage: RealStage) {
  test('it tells its version, and a wrong or missing password gets the remedy', async () => {
    const {
      major,
      server: { endpoint },
    } = stage.harness;
    expect(stage.opencode.version).toMatch(new RegExp(`^${major}\\.`));
    for (const password of ['wrong', null]) {
      await expect(connect({ ...endpoint, password })).rejects.toMatchObject({
        kind: 'unauthorized',
        message: expect.stringContaining('OPENCODE_SERVER_PASSWORD'),
      });
    }
  });

  test('the catalog of a folder that is new to it is whole, and holds no key', async () => {
    const catalog = await stage.opencode.catalog(stage.harness.server.project());
    expect(catalog).toMatchObject({
      defaultModel: MODELS.worker,
      smallModel: MODELS.small,
      defaultAgent: 'build',
    });
    expect(catalog.models).toMatchObject([
      {
        name: MODELS.worker,
        provider: 'scripted',
        priced: true,
        contextTokens: 200_000,
        variants: ['low', 'high'],
      },
      { name: MODELS.small, priced: true },
      { name: MODELS.unpriced, priced: false },
    ]);
    expect(catalog.agents.map(({ name }) => name)).toEqual(['build', 'plan']);
    expect(catalog.commands).toContainEqual(
      expect.objectContaining({ name: 'greet', description: 'Says hello' }),
    );
    expect(JSON.stringify(catalog)).not.toContain(SCRIPTED_KEY);
  });

  test('root sessions are listed newest first, without judges', async () => {
    const [older, newer] = [await stage.session(), await stage.session()];
    const judges = [
      await stage.ask(stage.script()),
      await stage.ask(stage.script(), { parentId: newer.sessionId }),
    ];
    const made = [older, newer, ...judges].map(({ sessionId }) => sessionId);
    const listed = await stage.opencode.listSessions(stage.harness.directory);
    const ids = listed.map(({ id }) => id);
    expect(ids.filter((id) => made.includes(id))).toEqual([newer.sessionId, older.sessionId]);
  });

  test("ownership leaves other tools' metadata alone, and a rival's claim is worth a look", async () => {
    const session = await stage.session();
    const path = `/session/${session.sessionId}`;
    await stage.harness.request('PATCH', path, { metadata: { other: { a: 1 }, goalkeeper: 'not ours' } });
    expect((await stage.opencode.read(session, null))!.ownership).toBeNull();
    const claimed = stage.until(session, ({ ownership }) => ownership !== null);
    const rival = {
      id: 'g',
      sessionId: session.sessionId,
      installation: 'there',
      status: 'active',
      note: '',
    };
    await stage.opencode.writeOwnership(session, rival);
    await claimed;
    await stage.opencode.writeOwnership(session, null);
    expect((await stage.harness.request('GET', path)).metadata).toEqual({ other: { a: 1 } });
  });

  test('a working session never reads as idle because the caller has another folder', async () => {
    const session = await stage.session();
    const step = held();
    await stage.send(session, stage.script(step));
    await step.reached;
    const state = await stage.opencode.read({ ...session, directory: stage.harness.server.home }, null);
    expect(state!.members[0]!.busy).toBe(true);
    step.release();
    await stage.ended(session);
  });

  test('a session whose folder is gone can still be stopped, and does not read as deleted', async () => {
    const directory = stage.harness.server.project();
    const session = await stage.opencode.createSession(directory, 'Gone', stage.harness.choice);
    rmSync(directory, { recursive: true });
    expect(await stage.opencode.read(session, null).catch((error) => error.kind)).not.toBeNull();
    await stage.opencode.abort(session);
  });
}

function histories(stage: RealStage) {
  test('streamed text comes as progress, and a prompt typed in OpenCode is the person’s', async () => {
    const session = await stage.session();
    const text = stage.script(raw({ text: 'one two three', wordDelayMs: 30 }));
    await stage.harness.personSays(session, text);
    const { turn } = await stage.until(session, (state) => state.turn.state === 'finished');
    const pieces = () =>
      stage.events.flatMap((event) =>
        event.type === 'progress' && event.text?.messageId === turn.id ? [event.text.delta] : [],
      );
    await expect.poll(() => pieces().join('')).toBe('one two three');
    expect((await stage.opencode.transcript(session, null, 5))[0]).toMatchObject({ author: 'person', text });
  });

  test('a fork ends at the chosen message, and a long transcript is read across pages', async () => {
    const session = await stage.session();
    const { turn } = await stage.run(session, stage.script({ text: 'First.' }));
    const reads = Array.from({ length: 7 }, (_, index) =>
      raw({ text: `${index}`, calls: [{ read: 'notes.txt' }] }),
    );
    const { id } = await stage.send(session, stage.script(...reads));
    await stage.ended(session, id);
    const all = await stage.opencode.transcript(session, null, 200);
    expect(all).toHaveLength(11);
    expect(all[3]).toMatchObject({
      text: '0',
      tools: [{ summary: 'notes.txt', status: 'succeeded', exitCode: null }],
    });
    const restarted = await connect(stage.harness.server.endpoint);
    expect((await restarted.read(session, id))!.prompt).toBe('delivered');

    const fork = await stage.opencode.forkSession(session, turn.id);
    expect(await stage.opencode.transcript(fork, null, 200)).toMatchObject([
      { author: 'goalkeeper' },
      { text: 'First.' },
    ]);
    expect(await stage.opencode.read(fork, null)).toMatchObject({
      turn: { state: 'finished' },
      choice: stage.harness.choice,
    });
    expect(
      await stage.opencode.transcript(await stage.opencode.forkSession(session, null), null, 200),
    ).toHaveLength(11);
    await expect(stage.opencode.forkSession(session, 'msg_none')).rejects.toMatchObject({
      kind: 'not-found',
    });
  });

  test('a compaction by hand ends the history, and does not change the model', async () => {
    const { major, request, choice } = stage.harness;
    const session = await stage.session();
    await stage.run(session, stage.script());
    const path = `/session/${session.sessionId}`;
    await (major === 1
      ? request('POST', `${path}/summarize`, { providerID: 'scripted', modelID: 'small' })
      : request('POST', `${path}/compact`, {}));
    const state = await stage.until(session, ({ turn }) => !['open', 'finished'].includes(turn.state));
    expect(state).toMatchObject({ turn: { state: 'compacted' }, choice });
    expect(await stage.opencode.transcript(session, null, 1)).toMatchObject([
      { kind: 'compaction', id: state.turn.id },
    ]);
  });

  test('an overflow is compacted and the turn goes on, with no prompt passing for a person’s', async () => {
    const session = await stage.session();
    await stage.run(session, stage.script());
    const overflow = raw({
      status: 400,
      message: "This model's maximum context length is 200000 tokens.",
      details: { code: 'context_length_exceeded' },
    });
    expect((await stage.run(session, stage.script(overflow))).turn.state).toBe('finished');
    const messages = await stage.opencode.transcript(session, null, 50);
    expect(messages.map(({ kind }) => kind)).toContain('compaction');
    expect(messages.filter((message) => 'author' in message && message.author === 'person')).toEqual([]);
  });

  test('a background sub-agent wakes its parent with a prompt from OpenCode', async () => {
    const session = await stage.session();
    const step = held();
    await stage.send(session, stage.script({ subagent: { prompt: stage.script(step), background: true } }));
    const before = await stage.until(session, ({ turn }) => turn.state === 'finished');
    expect(before.members[1]).toMatchObject({ role: 'subagents', busy: true });
    step.release();
    await stage.until(session, ({ turn }) => turn.state === 'finished' && turn.id !== before.turn.id);
    expect(await stage.opencode.transcript(session, before.turn.id, 5)).toMatchObject([
      { author: 'opencode' },
      { kind: 'step' },
    ]);
  });

  test('equal results are known as such, though OpenCode puts a new id into each', async () => {
    const session = await stage.session();
    const step = raw({ calls: [{ shell: 'seq 1 5000' }, { subagent: stage.script() }] });
    await stage.run(session, stage.script(step, step));
    const [first, second] = (await stage.opencode.transcript(session, null, 10)).flatMap((message) =>
      'tools' in message ? [message.tools.map(({ resultFingerprint }) => resultFingerprint)] : [],
    );
    expect(new Set(first).size).toBe(2);
    expect(second).toEqual(first);
  });

  test('a request that the person’s stop left behind is not listed in the next turn', async () => {
    const session = await stage.session();
    await stage.send(session, stage.script({ request: 'permission' }));
    await stage.until(session, ({ requests }) => requests.length > 0);
    await stage.harness.personStops(session);
    expect(await stage.ended(session)).toMatchObject({ turn: { state: 'stopped' }, requests: [] });
    const step = held();
    await stage.send(session, stage.script(step));
    await step.reached;
    expect((await stage.opencode.read(session, null))!.requests).toEqual([]);
    await stage.opencode.abort(session);
  });
}

function providerTrouble(stage: RealStage) {
  test('a retry shows its time, and the person’s stop during it is a stop', async () => {
    const session = await stage.session();
    const sentAt = Date.now();
    await stage.send(session, stage.script(rateLimit(600)));
    const { retry, members } = await stage.until(session, (state) => state.retry !== null);
    expect(retry!.at).toBeGreaterThanOrEqual(sentAt + 600_000);
    expect(retry!.message).toContain('Slow down.');
    expect(members[0]!.busy).toBe(true);
    await stage.harness.personStops(session);
    expect(await stage.ended(session)).toMatchObject({ turn: { state: 'stopped' }, retry: null });
  });

  test('a usage limit is transient, with its reset time and without the key', async () => {
    const resetsAt = Math.floor(Date.now() / 1000) + 7200;
    const limit = raw({
      status: 403,
      message: `The usage limit has been reached for ${SCRIPTED_KEY}`,
      details: { type: 'usage_limit_reached', resets_at: resetsAt },
      headers: { 'retry-after-ms': '0' },
    });
    const { turn } = await stage.run(
      await stage.session(),
      stage.script(...Array.from({ length: 12 }, () => limit)),
    );
    expect(turn).toMatchObject({ state: 'failed', error: { kind: 'transient', retryAt: resetsAt * 1000 } });
    expect(JSON.stringify(turn)).not.toContain(SCRIPTED_KEY);
  });

  test.each([
    ['model', { model: 'scripted/nowhere' }],
    ['agent', { agent: 'nowhere' }],
  ])('an unknown %s is named as the cause, and the next prompt runs alone', async (_, wrong) => {
    const session = await stage.session();
    const text = stage.script();
    const cause = await stage
      .run(session, text, { choice: { ...stage.harness.choice, variant: null, ...wrong } })
      .then(
        ({ turn }) => turn.state === 'failed' && turn.error,
        (error) => error,
      );
    expect(cause).toMatchObject({
      kind: expect.stringMatching(/fatal|refused/),
      message: expect.stringContaining('nowhere'),
    });
    expect((await stage.run(session, stage.script())).turn.state).toBe('finished');
    expect(stage.calls(text)).toBe(0);
  });
}

function judges(stage: RealStage) {
  const requestsOf = (sessionId: string) =>
    stage.harness.provider.requests.filter((request) => request.sessionId === sessionId);

  test('a judge gets its own model, our system text and no tools, even under the plan agent', async () => {
    const parent = await stage.opencode.createSession(
      stage.harness.directory,
      'Plan',
      stage.harness.otherChoice,
    );
    const prompt = stage.script();
    const { sessionId } = await stage.ask(prompt, { parentId: parent.sessionId, system: 'Be "fair".\n<b>' });
    expect(requestsOf(sessionId)).toMatchObject([
      {
        model: 'small',
        tools: [],
        system: expect.stringContaining('Be "fair".\n<b>'),
        messages: [{ text: prompt }],
      },
    ]);
  });

  test('a judge gives up on a long rate limit, and says until when', async () => {
    const askedAt = Date.now();
    const { error } = await stage.ask(stage.script(rateLimit(600)));
    expect(error).toMatchObject({ kind: 'transient', message: expect.stringContaining('Slow down.') });
    expect(error!.retryAt).toBeGreaterThanOrEqual(askedAt + 600_000);
  });

  test('a judge that runs out of time is stopped', async () => {
    const { error, sessionId } = await stage.ask(stage.script(held()), { timeoutMs: 500 });
    expect(error).toMatchObject({
      kind: 'other',
      cause: 'timeout',
      message: expect.stringContaining('no answer within'),
    });
    expect(
      (await stage.opencode.read({ sessionId, directory: stage.harness.directory }, null))!.members[0]!.busy,
    ).toBe(false);
  });

  test('a judge with an unknown model fails for good, and no other model is asked', async () => {
    const prompt = stage.script();
    const { error } = await stage.ask(prompt, { model: 'scripted/nowhere' });
    expect(error).toMatchObject({
      kind: 'fatal',
      cause: 'model-missing',
      message: expect.stringContaining('nowhere'),
    });
    expect(stage.calls(prompt)).toBe(0);
  });
}
