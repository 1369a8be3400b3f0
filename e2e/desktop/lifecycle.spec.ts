import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/app';
import { agreeable, expect, isJudge, LINUX_ONLY, startGoal, test, type App } from '../support/fixtures';

const heading = (app: App) => app.page.getByRole('heading', { level: 1 });
const renderers = (app: App) =>
  app.electron.evaluate(({ app }) =>
    app
      .getAppMetrics()
      .filter(({ type }) => type === 'Tab')
      .map(({ pid }) => pid),
  );

test('closing the window frees its process and keeps goals running, and a second launch opens it again', async ({
  app,
  world,
}) => {
  let release!: () => void;
  const hold = new Promise<void>((resolve) => (release = resolve));
  world.model.setScript((request) => (isJudge(request) ? agreeable(request) : { text: 'Done.', hold }));
  await app.launch();
  const { id } = await startGoal(app, world, 'Carry on unseen');
  const place = { x: 120, y: 140, width: 1000, height: 640 };
  const bounds = () =>
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());
  await app.electron.evaluate(
    ({ BrowserWindow }, place) => BrowserWindow.getAllWindows()[0].setBounds(place),
    place,
  );
  await expect.poll(bounds).toEqual(place);

  await app.closeWindow();
  await expect.poll(() => renderers(app)).toEqual([]);
  release();
  await app.until(id, { status: 'complete' });

  expect(await app.launchAgain('--goal', id)).toBe(0);
  await app.window();
  await expect(heading(app)).toHaveText('Carry on unseen');
  await expect.poll(bounds).toEqual(place);

  await app.quit();
  await app.launch('--goal', id);
  await expect(heading(app)).toHaveText('Carry on unseen');
  await expect.poll(bounds).toEqual(place);
});

test('the menu and the theme reach the page, which comes back after its process is killed', async ({
  app,
  world,
}) => {
  await app.launch();
  await startGoal(app, world, 'Survive a crash');
  await app.clickMenu('Settings…');
  await expect(heading(app)).toHaveText('Settings');
  for (const theme of ['dark', 'light'] as const) {
    await app.execute('updateSettings', { theme });
    await expect
      .poll(() => app.page.evaluate(`matchMedia('(prefers-color-scheme: ${theme})').matches`))
      .toBe(true);
  }

  const [pid] = await renderers(app);
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => app.log()).toContain("The window's process ended");
  // Playwright gives a crashed page up for good, so the main process reads the new one.
  const text = () =>
    app.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
    );
  await expect.poll(async () => (await renderers(app)).some((other) => other !== pid)).toBe(true);
  await expect.poll(text).toContain('Survive a crash');
});

test('start at login writes an autostart entry that starts the app in the tray, and removes it again', async ({
  app,
}) => {
  test.skip(process.platform !== 'linux', LINUX_ONLY);
  const folder = join(app.env.XDG_CONFIG_HOME, 'autostart');
  await app.launch('--hidden');
  await app.execute('updateSettings', { startAtLogin: true });
  const entry = join(folder, readdirSync(folder)[0]);
  expect(readFileSync(entry, 'utf8')).toContain('"--hidden"');
  await app.quit();

  const { GOALKEEPER_DATA_DIR: _, ...loginEnv } = app.env;
  await once(spawn('gio', ['launch', entry], { env: loginEnv, stdio: 'ignore' }), 'exit');
  const host = await app.connect();
  try {
    await app.execute('updateSettings', { startAtLogin: false });
    expect(existsSync(entry)).toBe(false);
  } finally {
    process.kill(host.address.pid, 'SIGTERM');
    await expect.poll(() => app.log().match(/Goalkeeper quit\./g)).toHaveLength(2);
  }
});

test('the app says so when `goalkeeper serve` owns the data folder', async ({ app }) => {
  const serve = spawn(process.execPath, [join(ROOT, 'bin', 'goalkeeper.js'), 'serve'], { env: app.env });
  await app.connect();
  const refused = await app.spawn('--hidden');
  let complaint = '';
  refused.stderr.on('data', (text) => (complaint += text));
  try {
    await expect.poll(() => complaint).toMatch(new RegExp(`could not start.*goalkeeper serve.*${serve.pid}`));
  } finally {
    // Its dialog is still open.
    refused.kill('SIGTERM');
    serve.kill('SIGTERM');
    await Promise.all([once(refused, 'exit'), once(serve, 'exit')]);
  }
});
