import { expect, test, type Page } from '@playwright/test';
import { execSync } from 'node:child_process';
import { roundOf } from '../../test/support/scripting';
import { verdict } from '../support/fixtures';
import { button, expectAccessible, heading, pane, rows, status, textbox, timeline } from './helpers';
import { shareApp } from './shared-app';

const ui = shareApp();

function repository(files: Record<string, string>) {
  const directory = ui.world.server.project(files);
  const sh = (script: string) => execSync(script, { cwd: directory, encoding: 'utf8' }).trimEnd();
  sh('git config user.name Ann && git config user.email ann@example.invalid && git branch -M main');
  return { directory, sh };
}

const files = (page: Page) => page.getByRole('listbox', { name: 'Changed files' }).getByRole('option');
const landed = (page: Page) => page.getByRole('status', { name: 'Landed' });

test('five finished goals are read and landed from the overview, in three keys each', async () => {
  test.slow();
  const { page, app } = ui;
  const { directory, sh } = repository({ 'README.md': '# Birds\n' });
  const birds = ['crow', 'dove', 'gull', 'lark', 'wren'];
  ui.script(({ afterTool, lastUser }) => {
    const bird = birds.find((name) => lastUser.includes(`Describe the ${name}`));
    return afterTool ? 'Done.' : { calls: [{ shell: `echo The ${bird} flies. >${bird}.txt` }] };
  });
  const goals = [];
  for (const bird of birds) goals.push(await ui.start(`Describe the ${bird}`, { directory, worktree: {} }));
  for (const { id } of goals) await app.until(id, { status: 'complete' });
  await expect(button(page, 'Review 5 goals')).toBeVisible();

  const read: string[] = [];
  for (const _ of birds) {
    await page.keyboard.press('g');
    await expect(landed(page)).toBeHidden();
    await expect(pane(page)).toContainText('flies.');
    read.push((await heading(page).innerText()).replace('Describe the ', ''));
    await expect(pane(page)).toContainText(`The ${read.at(-1)} flies.`);
    await page.keyboard.press('l');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(landed(page)).toContainText('Landed on main');
    await expect(page.getByRole('dialog')).toBeHidden();
  }
  await page.screenshot({ path: test.info().outputPath('landed.png') });
  expect(sh('git log --reverse --format= --name-only -5')).toBe(read.map((bird) => `${bird}.txt`).join('\n'));
  expect(sh('cat *.txt; git status --porcelain')).toBe(birds.map((bird) => `The ${bird} flies.`).join('\n'));
  expect((await app.execute('listGoals', {})).filter(({ unread }) => unread)).toEqual([]);
  await expect(button(page, 'Overview')).toBeVisible();
});

test('Ctrl+Enter before the preview waits for it, and lands nothing that it newly shows', async () => {
  const { page, app } = ui;
  const { directory, sh } = repository({ 'a.txt': '1\n' });
  ui.script(({ afterTool }) =>
    afterTool ? 'Done.' : { calls: [{ shell: 'echo 2 >>a.txt; echo A=1 >.env' }] },
  );
  const { id } = await ui.start('Count on', { directory, worktree: {} });
  await app.until(id, { status: 'complete' });
  await button(page, 'Review 1 goal').click();
  await expect(pane(page)).toContainText('a.txt');

  const slow = `${directory}/.git/slow`;
  sh(`printf '#!/bin/sh\nwhile [ -e ${slow}.on ]; do sleep 0.05; done; exit 1\n' >${slow}; chmod +x ${slow}`);
  sh(`git config core.fsmonitor ${slow}; touch ${slow}.on`);
  const dialog = page.getByRole('dialog');
  await page.keyboard.press('l');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(dialog).toContainText('Lands if git finds nothing new');
  await page.screenshot({ path: test.info().outputPath('waiting.png') });
  sh(`rm ${slow}.on`);
  await expect(dialog.getByRole('alert')).toContainText('Nothing has landed. First look at the files');
  await expect(button(dialog, 'Land on main')).toBeEnabled();
  await page.screenshot({ path: test.info().outputPath('held.png') });
  expect(sh('git show main:a.txt')).toBe('1');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(landed(page)).toContainText('Landed on main');
});

test('the review leads to what deserves a look, and a change or a branch that was not shown does not land', async () => {
  test.slow();
  const { page, app } = ui;
  const lines = Array.from({ length: 200 }, (_, line) => `const n${line + 1} = 0;\n`);
  const { directory, sh } = repository({ 'a.js': 'one();\n', 'b.js': lines.join(''), 'c.js': 'three();\n' });
  const picture = (width: number) =>
    page.evaluate((wide) => {
      const canvas = Object.assign(document.createElement('canvas'), { width: wide, height: 160 });
      canvas.getContext('2d').fillRect(20, 20, wide / 2, 100);
      return `echo ${canvas.toDataURL().split(',')[1]} | base64 -d >logo.png`;
    }, width);
  sh(`${await picture(200)}; git add -A; git commit -qm Logo`);
  const rounds = [
    `sed -i '1,120s/0;/1;/; 190s/0;/2;/' b.js; echo 'more();' >>c.js; ${await picture(300)}`,
    `echo 'ready();' >>a.js; echo 'most();' >>c.js`,
  ];
  const concerns = [{ text: 'Nothing defines <b>more</b>.', file: 'c.js', line: 2 }];
  ui.script(
    (request) => (request.afterTool ? 'Done.' : { calls: [{ shell: rounds[roundOf(request) - 1] }] }),
    () => verdict('complete', { concerns }),
  );
  const checks = [{ command: 'grep -q ready a.js && grep -q more c.js' }];
  const { id } = await ui.start('Get ready', { directory, checks, baseline: true });
  await app.until(id, { status: 'complete' });
  await expect(button(page, 'Review 1 goal')).toBeVisible();
  await page.keyboard.press('g');

  await test.step('the summary', async () => {
    await expect(status(page)).toHaveText('Proven');
    await expect(page.getByRole('region', { name: 'Summary' })).toContainText(
      /fails without the change.*c\.js:2 Nothing defines <b>more<\/b>.*Untested.*b\.js:1-120b\.js:190/,
    );
    await expect(files(page)).toHaveText([/^c.js/, /^b.js/, /^a.js/, /^logo.png/]);
    await expect(pane(page).getByRole('note', { name: 'Concern' })).toBeVisible();
    for (const place of ['lines 1 to 120', 'line 190']) {
      await page.keyboard.press('t');
      await expect(pane(page).getByText(`no check fails without the change to ${place}`)).toBeInViewport();
    }
    await expectAccessible(app);
  });

  await test.step('viewed files, and a picture', async () => {
    for (const next of ['ready();', '300 × 160', 'most();']) {
      await page.keyboard.press('v');
      await expect(pane(page)).toContainText(next);
      if (next !== '300 × 160') continue;
      await expect(pane(page).getByRole('img', { name: 'Before' })).toHaveJSProperty('naturalWidth', 200);
      await page.screenshot({ path: test.info().outputPath('picture.png') });
    }
    await page.keyboard.press('v');
    await expect(page.getByText('4 changed files, 4 viewed')).toBeVisible();
  });

  const dialog = page.getByRole('dialog');
  const land = async () => {
    await expect(button(dialog, 'Land on main')).toBeEnabled();
    await page.keyboard.press('ControlOrMeta+Enter');
  };
  await test.step('another client reverts a round', async () => {
    await app.execute('undoChanges', { id, undo: { kind: 'revert', round: 2 } });
    await expect(page.getByText('3 changed files, 2 viewed')).toBeVisible();
    await expect(files(page).filter({ hasText: 'c.js' }).getByRole('img', { name: 'Viewed' })).toBeHidden();
    await page.keyboard.press('l');
    await land();
    await expect(dialog.getByRole('alert')).toContainText(/changed while you were reading it: c.js.*a.js/);
    await expect(button(dialog, 'Land on main')).toBeDisabled();
    await page.screenshot({ path: test.info().outputPath('changed.png') });
    await button(dialog, 'Go on anyway').click();
  });

  await test.step('the person switches branches', async () => {
    await expect(button(dialog, 'Land on main')).toBeEnabled();
    sh('git switch -qc release');
    await land();
    await expect(dialog.getByRole('alert')).toContainText('It would now go to release, and not to main.');
    expect(sh('git log --all -1 --format=%s')).toBe('Logo');
    await button(dialog, 'Go on anyway').click();
    await button(dialog, 'Land on release').click();
    await expect(landed(page)).toContainText('Landed on release');
  });
});

test("the agent's commits and a key are pushed only once their boxes are ticked", async () => {
  const { page } = ui;
  const { directory, sh } = repository({ 'a.txt': '1\n' });
  const remote = ui.world.server.project();
  sh(
    `git init -q --bare '${remote}/bare' && git remote add origin '${remote}/bare' && git push -q origin main`,
  );
  // Put together here, so that this file holds nothing in the shape of a key.
  const key = `ghp_${'a1B2c3'.repeat(6)}`;
  const shell = `echo 2 >>a.txt; git commit -qam One; echo ${key} >>a.txt; git commit -qam Two`;
  ui.script(({ afterTool }) => (afterTool ? 'Done.' : { calls: [{ shell }] }));
  await ui.open('Add the sample key', { directory, worktree: {} });
  await button(page, 'Land').click();

  const dialog = page.getByRole('dialog');
  const box = (name: string) => dialog.getByRole('checkbox', { name });
  await box("Keep the agent's commits").check();
  await expect(dialog).toContainText('with 2 commits from the worktree');
  await box('Open a pull request').check();
  await expect(dialog).toContainText('pushes to origin for a pull request into main');
  await expect(box('Push what looks like a key in a.txt:3')).not.toBeChecked();
  await expect(box('Push what looks like a key')).toBeInViewport();
  await expect(button(dialog, 'Open pull request')).toBeDisabled();
  await expect(dialog).not.toContainText(key);
  await page.screenshot({ path: test.info().outputPath('key.png') });
  await box('Push what looks like a key').check();
  await button(dialog, 'Open pull request').click();
  await expect(landed(page)).toContainText('Pushed to');
  expect(sh(`git -C '${remote}/bare' log --format=%s --all --not main`)).toBe('Two\nOne');
});

test('Enter on a box lands nothing, a hidden landing says that it failed, and the keys work after one', async () => {
  const { page } = ui;
  const { directory, sh } = repository({ 'a.txt': '1\n' });
  const hook = '.git/hooks/pre-commit';
  sh(
    `printf '#!/bin/sh\nwhile [ -e "%s/.git/hold" ]; do sleep 0.1; done; exit 1\n' "$PWD" >${hook}; chmod +x ${hook}; touch .git/hold`,
  );
  ui.script(({ afterTool }) => (afterTool ? 'Done.' : { calls: [{ shell: 'echo 2 >>a.txt' }] }));
  await ui.open('Count on', { directory });
  await expect(button(page, 'Land')).toBeVisible();
  await page.keyboard.press('d');
  await pane(page).getByRole('group').press('Enter');
  await textbox(page, 'Comment on a.txt:2').fill('Why?');
  await page.keyboard.press('Enter');

  const dialog = page.getByRole('dialog');
  const open = async () => {
    await page.keyboard.press('l');
    await expect(button(dialog, 'Land on main')).toBeEnabled();
  };
  await open();
  await expect(dialog).toContainText('You wrote 1 comment that the agent has not been sent.');
  await dialog.getByRole('checkbox', { name: 'a.txt' }).press('Enter');
  await expect(button(dialog, 'Cancel')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Enter');
  await button(dialog, 'Hide').click();
  await expect(dialog).toBeHidden();
  sh('rm .git/hold');
  await expect(page.getByText('“Count on” did not land')).toBeVisible();

  sh(`rm ${hook}`);
  await button(page, 'Show').click();
  await expect(timeline(page)).toBeVisible();
  await expect(rows(page)).toContainText('Landing failed · One of your hooks');
  await open();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(landed(page)).toContainText('Landed on main');
  await expect(dialog).toBeHidden();
  await page.keyboard.press('h');
  await expect(heading(page)).toHaveText('Overview');
});
