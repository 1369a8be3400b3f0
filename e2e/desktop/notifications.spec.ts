import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { startWebhookReceiver } from '../../test/support/webhook-receiver';
import { ROOT } from '../support/app';
import { agreeable, expect, isJudge, LINUX_ONLY, startGoal, test, verdict } from '../support/fixtures';
import { notifications } from '../support/linux-desktop';

test.skip(process.platform !== 'linux', LINUX_ONLY);
test.beforeEach(() => notifications.take());

const NOTE = String.raw`Made <b>a & b</b> in C:\new`;
const NOTE_AS_TEXT = String.raw`Made &lt;b&gt;a &amp; b&lt;/b&gt; in C:\new`;

for (const route of ['Electron', 'node-notifier']) {
  test(`through ${route}, markup stays text and a click opens the goal`, async ({ app, world }) => {
    world.model.setScript((request) => (isJudge(request) ? verdict('complete', NOTE) : 'Done.'));
    await app.launch('--hidden');
    if (route === 'node-notifier') {
      // As Electron does in an unsigned macOS build.
      await app.electron.evaluate(({ Notification }) => {
        Notification.prototype.show = function () {
          this.emit('failed', {}, 'not signed');
        };
      });
    }
    await startGoal(app, world, 'Style the <i>title</i>');
    await expect.poll(notifications.onScreen).toBe(1);
    await notifications.clickNewest();
    await expect((await app.window()).getByRole('heading', { level: 1 })).toHaveText(
      'Style the <i>title</i>',
    );
    expect(await notifications.take()).toEqual([
      {
        title: 'Reported: Style the <i>title</i>',
        body: expect.stringContaining(NOTE_AS_TEXT),
        from: 'Goalkeeper',
      },
    ]);
    expect(app.log().includes('node-notifier is tried')).toBe(route === 'node-notifier');
  });
}

test('a need is announced once across restarts, a burst as one, and the webhook hears the same', async ({
  app,
  world,
}) => {
  const receiver = await startWebhookReceiver();
  world.model.setScript(() => ({ calls: [{ question: 'Which port?', options: ['80', '443'] }] }));
  await app.launch('--hidden');
  await app.execute('setWebhook', { url: receiver.url });
  const goals = [await startGoal(app, world, 'ポートを選ぶ')];
  expect(await notifications.next()).toMatchObject([{ title: 'Needs you: ポートを選ぶ' }]);
  await expect.poll(() => receiver.posts).toHaveLength(1);

  await app.kill();
  await app.launch('--hidden');
  world.model.setScript((request) => (isJudge(request) ? agreeable(request) : { hold: true }));
  goals.push(await startGoal(app, world, 'Second'), await startGoal(app, world, 'Third'));
  await app.until(goals[0].id, { activity: { kind: 'needs-you' } });
  await app.execute('updateSettings', { afterRestart: 'pause' });
  // A clean quit first announces whatever is owed.
  await app.quit();
  expect(await notifications.take()).toEqual([]);

  await app.launch('--hidden');
  expect(await notifications.next()).toMatchObject([{ title: '3 goals: 3 need you' }]);
  await app.quit();
  expect(await notifications.take()).toEqual([]);
  expect(receiver.posts.map(({ body }) => JSON.parse(body).title)).toEqual([
    'Needs you: ポートを選ぶ',
    '3 goals: 3 need you',
  ]);
  expect(app.log()).not.toContain('secret-topic');
  receiver.stop();
});

test('`goalkeeper run` notifies under plain Node before it exits', async ({ app, world }) => {
  const args = [
    'run',
    'No Electron here',
    '--dir',
    world.server.project(),
    '--server',
    world.server.endpoint.url,
  ];
  const cli = spawn(process.execPath, [join(ROOT, 'bin', 'goalkeeper.js'), ...args], {
    env: app.env,
    stdio: 'ignore',
  });
  expect(await once(cli, 'exit')).toEqual([0, null]);
  expect(await notifications.take()).toMatchObject([
    { title: 'Reported: No Electron here', from: 'Goalkeeper' },
  ]);
});
