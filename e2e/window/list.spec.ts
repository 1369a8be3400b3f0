import { expect, test } from '@playwright/test';
import { endless, verdict } from '../support/fixtures';
import { button, heading, openGoal, rows, runCommand, secondClick, status, timeline } from './helpers';
import { shareApp } from './shared-app';

const ui = shareApp();

async function startOneOfEach() {
  ui.script(
    ({ lastUser }) => (lastUser.includes('Running one') ? { hold: true } : 'Done.'),
    ({ lastUser }) => verdict(lastUser.includes('Finished one') ? 'complete' : 'continue'),
  );
  const finished = await ui.start('Finished one');
  const needy = await ui.start('Needy one', { limits: { maxRounds: 1 } });
  await ui.start('Running one');
  await ui.app.until(finished.id, { status: 'complete' });
  await ui.app.until(needy.id, { status: 'blocked' });
}

test('goals are grouped by need, marked until read, and found by search', async () => {
  const { page } = ui;
  await startOneOfEach();
  await expect(rows(page)).toHaveText([
    /Needy one.*Out of rounds/,
    /Running one.*Working/,
    /Finished one.*Reported/,
  ]);
  await expect(page.locator('.figures')).toHaveText(
    /Needs you1 Just finished1 Running1 Spent today<?\$0\.01/,
  );

  const unread = page.getByRole('img', { name: 'Unread' });
  await expect(unread).toHaveCount(2);
  await openGoal(page, 'Finished one');
  await expect(unread).toHaveCount(1);

  await page.getByRole('searchbox').fill('ONE rounds');
  await expect(rows(page)).toHaveText([/Needy one/]);
  await page.getByRole('searchbox').fill('nothing like it');
  await button(page, 'Clear search').click();
  await expect(rows(page)).toHaveCount(3);
});

test('keys and the command menu reach every goal and its controls', async () => {
  const { page } = ui;
  await startOneOfEach();
  await expect(rows(page).first()).toContainText('Out of rounds');
  await page.keyboard.press('ControlOrMeta+j');
  await expect(heading(page)).toHaveText('Needy one');
  await expect(status(page)).toContainText('Out of rounds');
  await page.keyboard.press('j');
  await expect(status(page)).toContainText('Working');
  await page.keyboard.press('p');
  await expect(status(page)).toContainText('Paused');

  await runCommand(page, 'resume');
  await expect(status(page)).toContainText('Working');
  await runCommand(page, 'finished one');
  await expect(heading(page)).toHaveText('Finished one');
});

test('a queued goal says why it waits, and is moved by key and by dragging, but never ahead of the goal that it follows', async () => {
  const { page } = ui;
  ui.script(endless);
  const { directory } = await ui.start('First');
  const second = await ui.start('Second', { directory });
  const third = await ui.open('Third', { directory });
  await expect(status(page)).toContainText(/Queued.*folder/s);
  await page.keyboard.press('Alt+ArrowUp');
  await expect(rows(page)).toHaveText([/^First/, /^Third/, /^Second/]);
  await rows(page).nth(2).dragTo(rows(page).nth(1));
  await expect(rows(page)).toHaveText([/^First/, /^Second/, /^Third/]);

  await ui.app.execute('editGoal', { ...(await ui.app.at(second.id)), after: third.id });
  await expect(rows(page)).toHaveText([/^First/, /^Third/, /^Second.*Waits for "Third"/]);
  await rows(page).nth(2).dragTo(rows(page).nth(1));
  await expect(page.getByRole('alert')).toContainText('It follows "Third", so it cannot go ahead of it.');
  await expect(rows(page)).toHaveText([/^First/, /^Third/, /^Second/]);
});

test('a press acts once, on the goal that was on screen, and never on all goals unasked', async () => {
  const { page, app } = ui;
  ui.script(endless);
  const other = await ui.start('Other one');
  const { id } = await ui.open('Open one');
  await expect(status(page)).toContainText('Working');
  const primary = page.getByRole('region', { name: 'Now' }).getByRole('button');
  await primary.click();
  await expect(primary).toHaveText('Resume');
  await secondClick(primary);

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Command or goal' }).fill('pause goals');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('option', { name: 'Pause all goals', selected: false })).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);

  // In one task, so that the next goal cannot be drawn in between.
  await page.evaluate(() => {
    for (const key of ['k', 'r']) window.dispatchEvent(new KeyboardEvent('keydown', { key }));
  });
  await expect(heading(page)).toHaveText('Other one');
  await expect(status(page)).toContainText('Working');
  expect((await app.execute('getGoal', { id })).status).toBe('paused');
  expect((await app.execute('getGoal', { id: other.id })).status).toBe('active');
});

test('all that need the person are on the overview, found by their question, and answered by key', async () => {
  const { page } = ui;
  ui.script(({ afterTool }) =>
    afterTool ? 'Done.' : { calls: [{ question: 'Which store?', options: ['Redis', 'SQLite'] }] },
  );
  await ui.app.execute('updateSettings', { maxConcurrentGoals: 7 });
  const directory = ui.world.server.project();
  for (let number = 1; number <= 7; number++)
    await ui.start(`Goal ${number}`, { directory, shareFolder: true });
  await expect(page.getByRole('region', { name: 'Needs you' }).getByRole('button')).toHaveCount(7);
  await page.getByRole('searchbox').fill('which store');
  await expect(rows(page)).toHaveCount(7);

  await page.keyboard.press('ControlOrMeta+j');
  await expect(page.getByRole('radio', { name: /Redis/ })).toBeFocused();
  await page.keyboard.press('Space');
  await page.keyboard.press('Enter');
  await expect(status(page)).toContainText('Reported');
});

test('the overview shows what was handled alone, and a kept question is answered there', async () => {
  const { page, app } = ui;
  const met = (id: number) => ({ id, met: true, evidence: `Item ${id} is there.` });
  ui.script(
    ({ afterTool, lastUser }) =>
      afterTool || lastUser.includes('8080')
        ? 'Done.'
        : { calls: [{ question: 'Which port?', options: ['80', '443'] }] },
    ({ lastUser }) =>
      lastUser.includes('8080')
        ? verdict('complete', { criteria: [met(1), met(2)] })
        : verdict('blocked', { criteria: [met(1)] }),
  );
  await app.execute('updateSettings', { answerWithinMs: 1_000 });
  await ui.start('Serve it\n\n- [ ] Write the server\n- [ ] Listen on a port', { unattended: true });
  await expect(rows(page)).toContainText(/Needs input.*1 of 2/);
  await expect(page.getByRole('region', { name: 'Handled alone' })).toContainText(
    /Serve it.*Declined after 1s/,
  );
  const kept = page.getByRole('region', { name: 'Kept for you' });
  await kept.getByRole('textbox', { name: /Which port/ }).fill('8080');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Just finished' })).toContainText(/1 reported.*2 of 2/);
  await expect(kept).toHaveCount(0);

  await openGoal(page, 'Serve it');
  await expect(timeline(page)).toContainText(/Round 2.*8080.*Handled alone.*Round 1Blocked/s);
  await page.getByRole('button', { name: /2 of 2 met/ }).click();
  await expect(page.getByRole('region', { name: 'Checklist' })).toContainText('Item 2 is there.');
});
