import { expect, test } from '@playwright/test';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { MODELS } from '../../src/sample/offline-opencode';
import { startOpenCode } from '../../test/support/opencode';
import { startWebhookReceiver } from '../../test/support/webhook-receiver';
import { button, expectAccessible, heading, openTab, select, status, textbox } from './helpers';
import { shareApp } from './shared-app';

const ui = shareApp();

async function openSettings(tab: string) {
  await button(ui.page, 'Settings').click();
  return openTab(ui.page, tab);
}

test('the first run shows what was found, and installs and removes the plugin', async () => {
  const { page } = ui;
  await expect(heading(page)).toHaveText('Welcome');
  await expect(page.getByRole('listitem').filter({ hasText: /^Version/ })).toContainText(/2\.\d+\.\d+/);
  await expect(page.getByRole('listitem').filter({ hasText: /^Providers/ })).toContainText(/scripted/i);
  await expectAccessible(ui.app);
  await button(page, 'Install plugin').click();
  await button(page, 'Remove plugin').click();
  await expect(button(page, 'Install plugin')).toBeVisible();
});

test('the sample goal runs from the first screen to proven completion', async () => {
  await button(ui.page, 'Run the sample goal').click();
  await expect(status(ui.page)).toContainText('Proven by your checks', { timeout: 150_000 });
});

test('a setting is saved as it is typed, and a wrong one stays with the reason', async () => {
  const { page, app } = ui;
  await openSettings('Goals');
  await textbox(page, 'Token budget').fill('1.5M');
  await textbox(page, 'Rounds').fill('many');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('many');
  await expect(textbox(page, 'Rounds')).toHaveValue('many');
  await textbox(page, 'Cost budget').fill('$4');
  await page.keyboard.press('ControlOrMeta+n');
  await expect(heading(page)).toHaveText('New goal');
  await openSettings('Goals');
  await expect(textbox(page, 'Rounds')).toHaveValue('many');
  await openTab(page, 'Proof');
  await select(page, 'Auditor').selectOption(MODELS.small);
  await expect
    .poll(() => app.execute('getSettings', {}))
    .toMatchObject({ tokenBudget: 1_500_000, costBudget: 4, maxRounds: 25, auditor: MODELS.small });
});

test('a webhook is saved, tested and turned off, and its secret path is not shown again', async () => {
  const receiver = await startWebhookReceiver();
  const panel = await openSettings('Notifications');
  await textbox(panel, 'Webhook address').fill(receiver.url);
  await button(panel, 'Save').click();
  await button(panel, 'Send a test').click();
  await expect(panel).toContainText(`${receiver.host}. The test was delivered.`);
  expect(receiver.posts).toHaveLength(1);
  expect(await ui.page.content()).not.toContain('secret-topic');
  await button(panel, 'Turn off').click();
  await expect(textbox(panel, 'Webhook address')).toHaveValue('');
  receiver.stop();
});

/** An address that leads to `url`, but only after `open`. */
async function gateTo(url: string) {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  const gate = createServer((socket) => {
    socket.on('error', () => {});
    void opened.then(() => {
      const upstream = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => socket.destroy());
      socket.pipe(upstream).pipe(socket);
    });
  });
  await once(gate.listen(0, '127.0.0.1'), 'listening');
  const { port } = gate.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}`,
    reached: once(gate, 'connection'),
    open,
    close: () => void gate.close(),
  };
}

test('a server is not added after Cancel, is added after a wrong password, shows as offline when it dies, and is removed', async () => {
  const { page } = ui;
  const second = await startOpenCode({ major: 2, modelUrl: ui.world.model.url });
  const slow = await gateTo(second.endpoint.url);
  try {
    const panel = await openSettings('Connections');
    await button(page, 'Add a server').click();
    const dialog = page.getByRole('dialog');
    await textbox(dialog, 'Address').fill(slow.url);
    await dialog.getByLabel('Password').fill(second.endpoint.password!);
    await button(dialog, 'Add').click();
    await slow.reached;
    await button(dialog, 'Cancel').click();
    slow.open();

    await button(page, 'Add a server').click();
    await expect(textbox(dialog, 'Address')).toHaveValue(slow.url);
    await textbox(dialog, 'Address').fill(second.endpoint.url);
    await textbox(dialog, 'Name').fill('Build box');
    await dialog.getByLabel('Password').fill('wrong');
    await button(dialog, 'Add').click();
    await expect(dialog.getByRole('alert')).toContainText('refused the password');
    await dialog.getByLabel('Password').fill(second.endpoint.password!);
    await button(dialog, 'Add').click();
    await expect(panel.getByRole('listitem').filter({ hasText: 'Build box' })).toContainText(
      /Online.*The password is kept/s,
    );
    await expect(panel).not.toContainText(slow.url);

    await button(page, 'Overview').click();
    await second.kill();
    await expect(page.getByText('Build box is offline.')).toBeVisible();
    await expectAccessible(ui.app);
    await openSettings('Connections');
    await button(page, 'Remove Build box').click();
    await button(dialog, 'Remove').click();
    await expect(panel).not.toContainText('Build box');
  } finally {
    slow.close();
    await second.stop();
  }
});
