import { describe, expect, it, onTestFinished } from 'vitest';
import { FakeClock } from '../../../test/fake/clock';
import { fakeDisk } from '../../../test/fake/disk';
import { runningGoal } from '../../../test/fake/goal';
import { startWebhookReceiver } from '../../../test/support/webhook-receiver';
import type { Reason } from '../../shared/goal';
import { changed, withLoop } from '../goals/record';
import { settle, withActivity } from '../goals/status';
import { DataFolder } from '../storage/data-folder';
import { GoalStore } from '../storage/goal-store';
import { createSecrets } from '../storage/secrets';
import { SettingsStore } from '../storage/settings-store';
import { BURST_GAP_MS, LONGEST_BURST_MS, startAnnouncements } from './announcements';
import type { Notice } from './notifier';

function start({ files = new Map<string, string>(), passive = false } = {}) {
  const faults = { diskFull: false, noDaemon: false };
  const clock = new FakeClock();
  const disk = fakeDisk(files, (text) => {
    if (faults.diskFull) throw new Error('ENOSPC');
    return text;
  });
  const folder = new DataFolder('/data', disk, clock);
  const goals = new GoalStore(folder, clock);
  const settings = new SettingsStore(folder, () => 'here');
  const logged: string[] = [];
  const write = (line: string) => void logged.push(line);
  const shown: Notice[] = [];
  const show = async (notice: Notice) => {
    if (faults.noDaemon) throw new Error('no daemon');
    shown.push(notice);
  };
  const log = { info: write, warn: write, error: write };
  const services = { clock, env: {}, goals, settings, log, secrets: createSecrets(folder, null) };
  const announcements = startAnnouncements(services, { show }, { passive });
  const end = (id: string, reason: Reason | null = null, title = `Title of ${id}`) =>
    goals.commit(settle(runningGoal({ id, title, proof: 'checks' }), reason, 'The note.', clock.now()));
  const later = () => clock.run(60_000);
  return {
    ...services,
    ...announcements,
    stop: () => announcements.stop(),
    files,
    faults,
    logged,
    shown,
    end,
    later,
  };
}

describe('announcements', () => {
  it('tells of a settled goal once, however often it is stored again', async () => {
    const { goals, shown, end, later } = start();
    end('goal1');
    await later();
    goals.commit(changed(withLoop(goals.get('goal1'), { tidy: true })));
    await later();
    expect(shown).toEqual([
      {
        title: 'Complete: Title of goal1',
        body: 'The note.\nProven by your checks.\n1 round · 0 tokens · $0.00',
        goalId: 'goal1',
      },
    ]);
  });

  it('tells after a crash what it still owed, and after a second restart nothing', async () => {
    const first = start();
    first.end('goal1', 'stalled');
    const second = start({ files: first.files });
    await second.later();
    const third = start({ files: first.files });
    await third.later();
    expect([first, second, third].map(({ shown }) => shown.length)).toEqual([0, 1, 0]);
  });

  it('tells what it owes before it stops', async () => {
    const { shown, end, stop } = start();
    end('goal1');
    await stop();
    expect(shown).toHaveLength(1);
  });

  it('leaves the notices to the next start when passive', async () => {
    const { goals, shown, end, later, stop } = start({ passive: true });
    end('goal1');
    await later();
    await stop();
    expect([shown, goals.get('goal1').notice?.told]).toEqual([[], false]);
  });

  it('marks a suppressed completion as told, and still tells of other stops', async () => {
    const { goals, settings, shown, end, later } = start();
    settings.update({ notifyOnCompletion: false });
    end('goal1');
    end('goal2', 'cost');
    end('goal3', 'user');
    await later();
    expect(shown.map(({ title }) => title)).toEqual(['Out of budget: Title of goal2']);
    expect(goals.get('goal1').notice?.told).toBe(true);
  });

  it('collapses a burst, with the goals that need the person first', async () => {
    const { shown, end, later } = start();
    for (const number of [1, 2, 3, 4, 5]) end(`goal${number}`);
    end('goal6', 'stalled');
    await later();
    expect(shown).toMatchObject([{ title: '6 goals: 1 needs you, 5 complete', goalId: null }]);
    expect(shown[0].body).toMatch(/^Stalled: Title of goal6\n(Complete.*\n){3}and 2 more$/);
  });

  it('does not wait for the end of a burst that never ends', async () => {
    const { clock, shown, end } = start();
    for (let ms = 0; ms < LONGEST_BURST_MS; ms += BURST_GAP_MS / 2) {
      end(`goal${ms}`);
      await clock.run(BURST_GAP_MS / 2);
    }
    expect(shown).toHaveLength(1);
  });

  it('says nothing of a need that passed, or a goal that was removed, in the meantime', async () => {
    const { goals, shown, end, later } = start();
    const needy = goals.commit(
      changed(withActivity(runningGoal(), { kind: 'needs-you', need: 'request' }, 'request:1')),
    );
    goals.commit(changed(withActivity(needy, { kind: 'working' })));
    goals.remove(end('goal2', 'stalled'));
    await later();
    expect(shown).toEqual([]);
  });

  it('tells once on a full disk', async () => {
    const { goals, faults, shown, end, later } = start();
    end('goal1', 'stalled');
    faults.diskFull = true;
    await later();
    faults.diskFull = false;
    goals.commit(changed(withLoop(goals.get('goal1'), { tidy: true })));
    await later();
    expect(shown).toHaveLength(1);
    expect(goals.get('goal1').notice?.told).toBe(true);
  });

  it('keeps control characters out of a notice', async () => {
    const { shown, end, later } = start();
    end('goal1', null, 'a\0b\r\nc\u001b[31m \ud800');
    await later();
    expect(shown[0].title).toBe('Complete: a b c \ufffd');
  });
});

describe('the webhook', () => {
  async function startWith(status: number | null = 200) {
    const receiver = await startWebhookReceiver(status);
    onTestFinished(receiver.stop);
    const started = start();
    await started.handlers.setWebhook({ url: receiver.url });
    return { ...started, receiver };
  }

  it('posts JSON, also where the desktop cannot show the notice', async () => {
    const { faults, receiver, end, stop } = await startWith();
    faults.noDaemon = true;
    end('goal1', 'stalled', 'Say "hi"');
    await stop();
    expect(JSON.parse(receiver.posts[0].body)).toMatchObject({
      title: 'Stalled: Say "hi"',
      body: expect.stringContaining('The note.'),
      goals: [{ id: 'goal1', status: 'blocked', reason: 'stalled' }],
    });
  });

  it.each([
    ['json', '{"title":"Complete: Title of goal1"}'],
    ['ntfy', 'Complete: Title of goal1'],
  ] as const)('sends nothing but the title as %s', async (webhookFormat, body) => {
    const { settings, receiver, end, stop } = await startWith();
    settings.update({ webhookFormat, webhookTitleOnly: true });
    end('goal1');
    await stop();
    expect(receiver.posts).toMatchObject([{ body }]);
  });

  it.each(['パーサーを直す 🎯', 'Café', '=?UTF-8?B?QQ==?='])(
    'encodes the title %s for an ntfy header',
    async (title) => {
      const { settings, receiver, end, stop } = await startWith();
      settings.update({ webhookFormat: 'ntfy' });
      end('goal1', null, title);
      await stop();
      const [, encoded] = /^=\?UTF-8\?B\?(.*)\?=$/.exec(String(receiver.posts[0].headers.title))!;
      expect(Buffer.from(encoded, 'base64').toString()).toBe(`Complete: ${title}`);
    },
  );

  it('turns credentials in the address into a header', async () => {
    const { handlers, receiver } = await startWith();
    await handlers.setWebhook({ url: `http://me:p%40ss%@${receiver.host}/topic` });
    expect(await handlers.testWebhook({})).toEqual({ host: receiver.host, lastProblem: null });
    expect(receiver.posts[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss%')}`);
  });

  it.each([500, 302])('reports status %i without the address, and leaves the goal alone', async (status) => {
    const { goals, handlers, logged, receiver, shown, end, stop } = await startWith(status);
    const { revision } = end('goal1');
    await stop();
    const { lastProblem } = await handlers.getWebhook({});
    expect(lastProblem).toContain(`status ${status}`);
    expect([lastProblem, ...logged].join()).not.toContain('secret-topic');
    expect([shown.length, receiver.posts.length]).toEqual([1, 1]);
    expect(goals.get('goal1')).toMatchObject({ status: 'complete', revision });
  });

  it('gives up on a service that never answers', async () => {
    const { handlers, receiver, later } = await startWith(null);
    const testing = handlers.testWebhook({});
    await expect.poll(() => receiver.posts, { timeout: 30_000 }).toHaveLength(1);
    await later();
    expect((await testing).lastProblem).toContain('no answer in 10 s');
  });

  it('takes an address without its scheme, refuses what is none, and turns off', async () => {
    const { handlers } = start();
    expect(await handlers.setWebhook({ url: 'ntfy.example/topic' })).toMatchObject({ host: 'ntfy.example' });
    for (const url of ['my-topic', 'file:///notes', 'https://', 'https://ntfy.example/a b'])
      await expect(handlers.setWebhook({ url })).rejects.toThrow('not a web address');
    expect(await handlers.setWebhook({ url: null })).toEqual({ host: null, lastProblem: null });
    await expect(handlers.testWebhook({})).rejects.toThrow('No webhook is set');
  });
});
