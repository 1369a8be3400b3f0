import { expect, test } from '@playwright/test';
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { button, expectAccessible, status, textbox, timeline } from './helpers';
import { shareApp } from './shared-app';

const ui = shareApp();

const greeting = (words: string) => `export const greet = (name) => \`${words}\`;\n`;
const write = (path: string, text: string) => ({ calls: [{ shell: `printf %s '${text}' > ${path}` }] });

test('the morning after: read the change, say what is missing, resolve a conflict, and land', async () => {
  test.slow();
  const { page } = ui;
  const directory = ui.world.server.project({ 'greet.js': greeting('Hi'), 'README.md': '# Greeter\n' });
  const sh = (script: string) => execSync(script, { cwd: directory, encoding: 'utf8' }).trimEnd();
  sh('git config user.name Ann && git config user.email ann@example.invalid && git branch -M main');
  const steps = [
    write('greet.js', greeting('Hi, ${name}')),
    write('greet.test.js', 'assert(greet("Ann").includes("Ann"));\n'),
    write('greet.js', greeting('Hello, ${name}')),
  ];
  ui.script(({ afterTool }) => (afterTool ? 'Done.' : (steps.shift() ?? 'Done.')));
  const checks = [{ command: "grep -qF '${name}' greet.js" }];
  const goal = await ui.open('Greet people by name', { directory, worktree: {}, checks, baseline: true });
  await expect(status(page)).toContainText('Proven');

  await page.keyboard.press('d');
  await expect(page.getByText('Hi, ${name}').first()).toBeVisible();

  await page.locator('#message').fill('Also add a test.');
  await page.keyboard.press('Enter');
  await expect.poll(() => ui.onlyGoal()).toMatchObject({ status: 'complete', rounds: 2 });
  await expect(page.getByRole('option', { name: 'greet.test.js' })).toBeVisible();

  await button(page, 'Land').click();
  const dialog = page.getByRole('dialog', { name: 'Land this goal' });
  await expect(textbox(dialog, 'Commit message')).toHaveValue(/^Greet people by name\n\n- Also add a test/);
  await expect(dialog.getByRole('listitem')).toHaveText(['Mgreet.js', 'Agreet.test.js']);
  await expectAccessible(ui.app);

  sh(`printf %s '${greeting('Hello')}' > greet.js && git commit -qam 'Say hello' && echo Mine >> README.md`);
  await textbox(dialog, 'Commit message').fill('Greet by name');
  await button(dialog, 'Land on main').click();
  await expect(dialog.getByRole('alert')).toContainText('conflicts with main in greet.js');
  expect(sh('git log -1 --format=%s')).toBe('Say hello');
  await page.screenshot({ path: test.info().outputPath('conflict.png') });
  await button(dialog, 'Reopen to resolve').click();
  await expect.poll(() => ui.onlyGoal()).toMatchObject({ status: 'complete', rounds: 3 });

  await button(page, 'Back to the goal').click();
  await expect(timeline(page)).toBeVisible();
  await expect(button(page, 'Land')).toBeVisible();
  await page.keyboard.press('l');
  await button(dialog, 'Land on main').click();
  await expect(page.getByRole('status', { name: 'Landed' })).toContainText('Landed on main');
  await expect(timeline(page)).toContainText(`Landed on main as ${sh('git rev-parse --short=7 HEAD')}`);
  expect(sh('git log -1 --format="%an %s" HEAD^1; git status --porcelain')).toBe(
    'Ann Greet by name\n M README.md',
  );
  expect(sh('cat greet.js')).toBe(greeting('Hello, ${name}').trim());
  expect(existsSync(goal.directory)).toBe(false);
  await page.screenshot({ path: test.info().outputPath('landed.png') });
});
