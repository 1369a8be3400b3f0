import { expect, test } from '@playwright/test';
import { renameSync } from 'node:fs';
import { MODELS } from '../../src/sample/offline-opencode';
import { button, heading, resize, select, textbox } from './helpers';
import { shareApp } from './shared-app';

const ui = shareApp();

test('a schedule shows its next runs, is saved, edited past an Esc, paused, run now, and removed after asking', async () => {
  const { page } = ui;
  await button(page, 'New goal').click();
  await textbox(page, 'Folder').fill(ui.world.server.project());
  await textbox(page, 'Objective').fill('Update the dependencies');
  await button(page, 'Schedule it').click();
  await resize(ui.app, 900, 600);
  await select(page, 'Repeat').selectOption('once');
  const [given, needed] = await page.getByLabel('Date and time').evaluate((field) => {
    const width = field.clientWidth;
    field.style.width = 'max-content';
    return [width, field.clientWidth];
  });
  expect(given).toBeGreaterThanOrEqual(needed);
  await resize(ui.app, 1200, 780);
  await select(page, 'Repeat').selectOption('cron');
  await textbox(page, 'Cron pattern').fill('whenever');
  await expect(page.getByRole('alert')).toContainText('whenever');
  await textbox(page, 'Cron pattern').fill('0 3 29 2 *');
  await expect(page.getByRole('list', { name: 'Next runs' })).toContainText('Feb 29');
  await button(page, 'Save schedule').click();
  await expect(page.getByRole('list', { name: 'Schedules' })).toContainText('Update the dependencies');

  const dialog = page.getByRole('dialog');
  const unattended = dialog.getByRole('switch', { name: 'Unattended' });
  await button(page, 'Open and edit schedule').click();
  await expect(unattended).toBeChecked();
  await textbox(dialog, 'Objective').fill('Update everything');
  await page.keyboard.press('Escape');
  await button(page, 'Open and edit schedule').click();
  await expect(textbox(dialog, 'Objective')).toHaveValue('Update everything');
  await select(dialog, 'Fallback models').selectOption(MODELS.small);
  await textbox(dialog, 'Allowed folders').fill('data');
  await unattended.uncheck();
  await button(dialog, 'Save').click();
  await expect(dialog.getByRole('alert')).toContainText('full path');
  await textbox(dialog, 'Allowed folders').fill('/srv/data');
  await button(dialog, 'Save').click();
  await button(page, 'Pause schedule').click();
  await expect(page.getByRole('list', { name: 'Schedules' })).toContainText('Paused');
  await button(page, 'Run now').click();
  await expect(heading(page)).toHaveText('Update everything');
  expect(await ui.onlyGoal()).toMatchObject({
    objective: 'Update everything',
    unattended: false,
    fallbackModels: [MODELS.small],
    allowedDirectories: ['/srv/data'],
  });

  await button(page, 'Schedules').click();
  await button(page, 'Remove schedule').click();
  await button(dialog, 'Remove').click();
  await expect(page.getByText('No schedules')).toBeVisible();
  expect(await ui.app.execute('listSchedules', {})).toEqual([]);
});

// It comes last, since it moves the app's clock.
test('a schedule that cannot start is reported above every screen and in the set-up, until it is paused', async () => {
  const { page, app } = ui;
  const directory = ui.world.server.project();
  const goal = { directory, objective: 'Every night' };
  await app.execute('addSchedule', { when: { kind: 'daily', time: '02:00' }, goal });
  renameSync(directory, `${directory}-moved`);
  await app.electron.evaluate(({ powerMonitor }) => {
    const { now } = Date;
    Date.now = () => now() + 25 * 3_600_000;
    powerMonitor.emit('resume');
  });
  const report = /"Every night" could not start.*There is no folder/;
  await expect(page.getByRole('alert')).toContainText(report);
  await page.reload();
  await expect(page.getByRole('listitem').filter({ hasText: /^Schedules/ })).toContainText(report);
  await button(page, 'Open schedules').click();
  await expect(page.getByRole('note')).toContainText('There is no folder');
  await button(page, 'Pause schedule').click();
  await button(page, 'New goal').click();
  await expect(heading(page)).toHaveText('New goal');
  await expect(page.getByRole('alert')).toHaveCount(0);
});
