import { expect, test } from '@playwright/test';
import { execSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { roundOf } from '../../test/support/scripting';
import { button, expectAccessible, pane, select, setTheme, status, textbox, timeline } from './helpers';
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
  // What only a check wrote must not keep the worktree.
  sh('echo report.xml >>.git/info/exclude');
  const checks = [{ command: "touch report.xml; grep -qF '${name}' greet.js" }];
  const goal = await ui.open('Greet people by name', { directory, worktree: {}, checks, baseline: true });
  await expect(status(page)).toContainText('Proven');

  await page.keyboard.press('d');
  await expect(pane(page)).toContainText('Hi, ${name}');

  await page.locator('#message').fill('Also add a test.');
  await page.keyboard.press('Enter');
  await expect.poll(() => ui.onlyGoal()).toMatchObject({ status: 'complete', rounds: 2 });
  await expect(page.getByRole('option', { name: 'greet.test.js' })).toBeVisible();

  let finishDraft!: () => void;
  const hold = new Promise<void>((resolve) => (finishDraft = resolve));
  const draft = { subject: 'Greet with the name', body: 'It was left out.', description: 'Adds the name.' };
  ui.world.model.setWriter(() => ({ text: JSON.stringify(draft), hold }));
  await button(page, 'Land').click();
  const dialog = page.getByRole('dialog', { name: 'Land this goal' });
  await expect(textbox(dialog, 'Commit message')).toHaveValue(/^Greet people by name\n\n- Also add a test/);
  await expect(dialog).toContainText('A model is drafting the text');
  finishDraft();
  await expect(textbox(dialog, 'Commit message')).toHaveValue('Greet with the name\n\nIt was left out.');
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
  expect(sh('git log -2 --format="%an %s"; git status --porcelain')).toBe(
    'Ann Greet by name\nAnn Say hello\n M README.md',
  );
  expect(sh('cat greet.js')).toBe(greeting('Hello, ${name}').trim());
  expect(existsSync(goal.directory)).toBe(false);
  await page.screenshot({ path: test.info().outputPath('landed.png') });
});

test('with an agent that commits, a reverted round and unticked files stay off the branch', async () => {
  test.slow();
  const { page, app } = ui;
  const directory = ui.world.server.project({ 'auth.js': 'allow = isAdmin;\n', 'greet.js': greeting('Hi') });
  const sh = (script: string) => execSync(script, { cwd: directory, encoding: 'utf8' }).trimEnd();
  sh('git config user.name Ann && git config user.email ann@example.invalid && git branch -M main');
  sh('echo local.json >>.git/info/exclude; echo \'{"db": "my private database"}\' >local.json');
  const start = sh('git rev-parse HEAD');
  const rounds = [
    'echo "// Greets." >>greet.js; git commit -qam One; cp local.json settings.json',
    'echo "allow = true;" >auth.js; git commit -qam Two',
    'echo Greets. >GUIDE.md; echo draft >scratch.txt; echo A=1 >.env; git add GUIDE.md; git commit -qm Three',
  ];
  ui.script((request) => {
    const shell = rounds[roundOf(request) - 1];
    if (!request.afterTool && shell) return { calls: [{ shell }] };
    // The person saves a file while the model thinks.
    if (roundOf(request) === 3) writeFileSync(join(directory, 'notes.txt'), 'Mine.\n');
    return 'Done.';
  });
  await ui.open('Document the greeting', { directory, checks: [{ command: 'test -f GUIDE.md' }] });
  await expect
    .poll(() => ui.onlyGoal(), { timeout: 90_000 })
    .toMatchObject({ status: 'complete', rounds: 3 });
  const inBothThemes = async (name: string) => {
    for (const theme of ['dark', 'light'] as const) {
      await setTheme(app, theme);
      await page.screenshot({ path: test.info().outputPath(`${name}-${theme}.png`), animations: 'disabled' });
    }
  };

  await expect(button(page, 'Land')).toBeVisible();
  await page.keyboard.press('d');
  await select(page, 'Changes of').selectOption('Round 2');
  await button(page, 'Revert round 2').click();
  await button(page.getByRole('dialog'), 'Revert').click();
  await expect(page.getByText('You reverted round 2.')).toBeVisible();
  await expect(button(page, 'Undo the last revert or restore')).toBeVisible();
  await select(page, 'Changes of').selectOption('The whole goal');
  const files = page.getByRole('listbox', { name: 'Changed files' });
  await expect(files).toHaveText(
    /^GUIDE.md.*greet.js.*scratch.txt.*May be your own edits.*notes.txt.*Left out.*\.env.*settings.json/,
  );
  await expect(files).not.toContainText('auth.js');
  await files.getByRole('option', { name: 'settings.json' }).click();
  await expect(pane(page)).toContainText('a copy of your private local.json');
  await expect(pane(page)).not.toContainText('my private database');
  await inBothThemes('copy');
  await files.getByRole('option', { name: 'notes.txt' }).click();
  await expect(page.getByText('so it may be your own edit')).toBeVisible();

  writeFileSync(join(directory, 'later.txt'), 'Mine too.\n');
  await page.evaluate(() => window.dispatchEvent(new Event('focus')));
  await expect(page.getByText(/folder has changed since.*later\.txt/)).toBeVisible();
  await inBothThemes('review');
  await expectAccessible(app);

  const dialog = page.getByRole('dialog', { name: 'Land this goal' });
  const box = (name: string) => dialog.getByRole('checkbox', { name, exact: true });
  await button(page, 'Land').click();
  await textbox(dialog, 'Commit message').fill('Take back the change to auth');
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  await button(page, 'Land').click();
  await expect(textbox(dialog, 'Commit message')).toHaveValue('Take back the change to auth');
  await expect(box('.env')).not.toBeChecked();
  await expect(box('settings.json')).not.toBeChecked();
  await expect(box('notes.txt')).not.toBeChecked();
  await expect(dialog).toContainText(/auth.jsTakes back what was committed.*GUIDE.mdCommitted already/);
  await box('scratch.txt').uncheck();
  await expect(button(dialog, 'Land on main')).toBeEnabled();
  await expect(dialog).toContainText('1 file to commit');
  await inBothThemes('land');
  await expectAccessible(app);
  await button(dialog, 'Land on main').click();
  await expect(page.getByRole('status', { name: 'Landed' })).toContainText('Landed on main');
  expect(sh(`git diff --name-status ${start} main`)).toBe('A\tGUIDE.md\nM\tgreet.js');
  expect(sh('git log -1 --format=%s; git status --porcelain')).toBe(
    'Take back the change to auth\n?? .env\n?? later.txt\n?? notes.txt\n?? scratch.txt\n?? settings.json',
  );
});
