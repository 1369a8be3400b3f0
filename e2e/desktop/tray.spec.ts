import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/app';
import { agreeable, endless, expect, LINUX_ONLY, startGoal, test, type App } from '../support/fixtures';
import { tray } from '../support/linux-desktop';

test.skip(process.platform !== 'linux', LINUX_ONLY);

/** Our four icons differ in the colour of their tile. */
async function expectIcon(state: string) {
  const [, tile] = /<rect .*fill="#(\w+)"/.exec(
    readFileSync(join(ROOT, 'resources', 'tray', `${state}.svg`), 'utf8'),
  )!;
  const shownTile = async () => {
    const [[width, , argb]] = await tray.property('IconPixmap');
    const topMiddle = 4 * (width + width / 2);
    return Buffer.from(argb).toString('hex', topMiddle + 1, topMiddle + 4);
  };
  await expect.poll(shownTile, { message: `the ${state} icon`, timeout: 15_000 }).toBe(tile);
}

const keptAwake = (app: App) =>
  app.electron.evaluate(({ powerSaveBlocker }) =>
    Array.from({ length: 50 }, (_, id) => powerSaveBlocker.isStarted(id)).includes(true),
  );

test('a goal is paused and resumed through the tray, and keeps the machine awake only while it works', async ({
  app,
  world,
}) => {
  world.model.setScript(endless);
  await app.launch('--hidden');
  expect(app.electron.windows()).toEqual([]);
  expect(await tray.labels()).toEqual([
    'No goals running',
    'New goal…',
    'Pause all',
    'Resume all',
    'Open Goalkeeper',
    'Quit',
  ]);
  await expectIcon('idle');
  expect(await keptAwake(app)).toBe(false);

  const { id } = await startGoal(app, world, 'Port R&D tools');
  await app.until(id, { rounds: 1 });
  await expectIcon('running');
  expect(await keptAwake(app)).toBe(true);
  await app.execute('updateSettings', { keepAwake: false });
  expect(await keptAwake(app)).toBe(false);
  await app.execute('updateSettings', { keepAwake: true });
  await expect.poll(() => world.model.requests.at(-1)?.lastUser).toContain('Port R&D tools');
  const turn = world.model.requests.at(-1)!;

  await tray.click('Working: Port R&D tools', 'Pause');
  await app.until(id, { status: 'paused', reason: 'user' });
  await expect.poll(() => turn.signal.aborted, { message: 'the turn is aborted' }).toBe(true);
  await expectIcon('idle');
  expect(await keptAwake(app)).toBe(false);

  world.model.setScript(agreeable);
  await tray.click('Paused: Port R&D tools', 'Resume');
  await app.until(id, { status: 'complete' });
  await expect.poll(tray.labels).toContain('No goals running');
  await tray.click('Reported: Port R&D tools');
  await expect((await app.window()).getByRole('heading', { level: 1 })).toHaveText('Port R&D tools');
});

test('the tray pauses and resumes all, opens the window, and shows what is offline or needs the person', async ({
  app,
  world,
}) => {
  world.model.setScript(endless);
  await app.launch('--hidden');
  const goals = [await startGoal(app, world, 'First'), await startGoal(app, world, 'Second')];
  await expect.poll(tray.labels).toContain('Running: 2');
  await tray.click('Pause all');
  for (const { id } of goals) await app.until(id, { status: 'paused' });
  await tray.click('Resume all');
  for (const { id } of goals) await app.until(id, { activity: { kind: 'working' } });

  await tray.click('Working: Second', 'Show');
  await expect((await app.window()).getByRole('heading', { level: 1 })).toHaveText('Second');
  await tray.click('New goal…');
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText('New goal');

  await world.server.kill();
  try {
    await expectIcon('offline');
  } finally {
    await world.server.restart();
  }
  await app.execute('reconnect', {});
  world.model.setScript(() => ({ calls: [{ question: 'Which port?', options: ['80', '443'] }] }));
  await tray.click('Pause all');
  await startGoal(app, world, 'Third');
  await expectIcon('needs-you');
  expect((await tray.labels()).slice(0, 2)).toEqual(['Needs you: 1 · Waiting: 2', 'Needs you: Third']);
  expect(await tray.property('ToolTip')).toContain('Goalkeeper. Needs you: 1 · Waiting: 2');
});

test('quitting with a goal active asks first, and says what will happen', async ({ app, world }) => {
  world.model.setScript(endless);
  await app.launch('--hidden');
  await startGoal(app, world, 'Long job');
  const answer = (button: string) =>
    app.electron.evaluate(({ dialog }, button) => {
      dialog.showMessageBox = (async (options: Electron.MessageBoxOptions) => {
        Object.assign(globalThis, { asked: `${options.message} ${options.detail}` });
        return { response: options.buttons!.indexOf(button) };
      }) as never;
    }, button);

  await answer('Keep running');
  await tray.click('Quit');
  await expect
    .poll(() => app.electron.evaluate('globalThis.asked'))
    .toMatch(/^Quit while 1 goal is active\?.*go on when you open/);
  expect(await app.execute('listGoals', {})).toMatchObject([{ status: 'active' }]);

  await answer('Quit');
  await tray.click('Quit');
  expect(await app.exited()).toBe(0);
  expect(app.log()).toContain('Goalkeeper quit.');
});
