import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Page } from '@playwright/test';
import { roundOf } from '../../test/support/scripting';
import { button, expand, expectAccessible, pane, resize, status, textbox, timeline } from './helpers';
import { shareApp } from './shared-app';

const ui = shareApp();

const PRICE = `import { round } from './money';

/** The price of a basket, in cents. */
export function priceOf(items: Item[], discount = 0): number {
  const total = items.reduce((sum, item) => sum + item.price, 0);
  return total - discount;
}
`;
const PROJECT = {
  'src/price.ts': PRICE,
  'src/cash.ts': 'export const round = (cents: number) => Math.round(cents);\n',
  'style.css': 'a {\n  color: red;\n}\n',
  'tests/price.test.ts': "test('adds up', () => {});\n",
};
const FIXED = PRICE.replace('total - discount', 'round(Math.max(0, total - discount))');
const ROUNDS = [
  `cat >src/price.ts <<'END'\n${FIXED}END\nmv src/cash.ts src/money.ts; printf 'a {\\n    color: red;\\n}\\n' >style.css`,
  `printf '\\0\\1' >logo.png; echo TOKEN=hunter2hunter2 >prod.env; echo 'Never below zero.' >NOTES.md`,
];

const file = (page: Page, name: string) =>
  page.getByRole('listbox', { name: 'Changed files' }).getByRole('option', { name });

test('a finished goal is read, commented on and undone, by keyboard', async () => {
  const { page, app } = ui;
  const prompts: string[] = [];
  ui.script((request) => {
    prompts.push(request.lastUser);
    const shell = ROUNDS[roundOf(request) - 1];
    return request.afterTool || !shell ? 'Done.' : { calls: [{ shell }] };
  });
  const directory = ui.world.server.project(PROJECT);
  await ui.open('Never charge less than nothing', { directory, checks: [{ command: 'test -f NOTES.md' }] });
  await expect(status(page)).toContainText('Proven');

  await test.step('undo from the timeline', async () => {
    await expand(timeline(page), 'Round 1');
    await expect(page.getByRole('region', { name: 'Files of round 1' })).toContainText('3 files changed');
    await button(page, 'Revert round 1').click();
    await expect(page.getByRole('dialog')).toContainText('price.ts');
    await page.screenshot({ path: test.info().outputPath('revert.png') });
    await button(page.getByRole('dialog'), 'Revert').click();
    await expect(timeline(page)).toContainText('You reverted round 1');
    await expect(status(page)).toContainText('Changed since');
    expect(readFileSync(join(directory, 'src/price.ts'), 'utf8')).toBe(PRICE);
    await page.screenshot({ path: test.info().outputPath('timeline.png') });
    await button(page, 'Undo the last revert or restore').click();
    await button(page.getByRole('dialog'), 'Undo').click();
    await expect(status(page)).toContainText('Proven');
  });

  await test.step('read', async () => {
    writeFileSync(join(directory, 'later.txt'), 'Not the goal’s.\n');
    await expect(page.getByRole('dialog')).toBeHidden();
    await page.keyboard.press('d');
    // Files with untested parts come first.
    await expect(pane(page)).toContainText('Math.max');
    await expect(pane(page).locator('[style*="token-keyword"]').first()).toBeVisible();
    await expect(page.getByText(/folder has changed since.*later\.txt/)).toBeVisible();
    for (const text of ['color: red', 'Never below zero.', 'Binary file', 'renamed from src/cash.ts']) {
      await page.keyboard.press('j');
      await expect(pane(page)).toContainText(text);
    }
    await expect(file(page, 'style.css')).toContainText('+1−1');
    await file(page, 'prod.env').click();
    await expect(pane(page)).toContainText('does not land unless you choose it, since it may hold secrets');
    await file(page, 'price.ts').click();
    await page.keyboard.press('w');
    await expect(page.getByText('5 changed files')).toBeVisible();
    await page.keyboard.press(']');
    await expect(page.getByText('2 changed files')).toBeVisible();
    await page.keyboard.press('[');
    await page.keyboard.press('/');
    await page.keyboard.type('PRICE');
    await expect(page.getByText('1 of 5 changed files')).toBeVisible();
    await page.keyboard.press('Escape');
    await page.keyboard.press('Enter');
  });

  await test.step('comment', async () => {
    await expect(pane(page)).toContainText('Math.max');
    for (const key of ['Enter', 'Alt+ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await expect(textbox(page, 'Comment on src/price.ts:6')).toBeFocused();
    await page.keyboard.type('Warn when the discount is larger.');
    await page.keyboard.press('Enter');
    await expectAccessible(app);
    await page.keyboard.press('s');
    await resize(app, 900, 600);
    await page.screenshot({ path: test.info().outputPath('small.png') });

    await page.reload();
    await page.getByRole('option', { name: /Never charge/ }).click();
    await expect(page.getByRole('list', { name: 'Comments to send' })).toContainText('Warn when');
    await button(page, 'Reopen').click();
    await expect
      .poll(() => prompts.at(-1))
      .toContain(
        'src/price.ts:6\n> return round(Math.max(0, total - discount));\nWarn when the discount is larger.',
      );
    await expect(page.getByRole('list', { name: 'Comments to send' })).toBeHidden();
  });
});

test('a guarded file is marked and accepted where its change is shown', async () => {
  const { page } = ui;
  ui.script(({ afterTool }) =>
    afterTool ? 'Done.' : { calls: [{ shell: 'echo "// easier" >>tests/price.test.ts' }] },
  );
  const directory = ui.world.server.project(PROJECT);
  await ui.open('Pass the tests', { directory, protect: ['tests/**'], limits: { maxRounds: 1 } });
  await expect(status(page)).toContainText('Out of rounds');
  await button(page, 'Review').click();
  await expect(file(page, 'price.test.ts').getByRole('img', { name: 'Guarded' })).toBeVisible();

  await pane(page).getByText('easier').hover();
  await button(page, 'Comment on this line').click();
  await expect(textbox(page, 'Comment on tests/price.test.ts:2')).toBeFocused();
  await page.screenshot({ path: test.info().outputPath('guarded.png') });
  await page.keyboard.press('Escape');
  await button(page, 'Accept the change to tests/price.test.ts').click();
  await expect(status(page)).toContainText('Inspected');
});

test('a long diff is drawn from its first line to its last', async () => {
  const { page } = ui;
  const shell = `sed -i 's/old/new/' long.txt`;
  ui.script((request) => (request.afterTool ? 'Done.' : { calls: [{ shell }] }));
  const lines = Array.from({ length: 8_000 }, (_, line) => `The old words of line ${line + 1}.\n`);
  const directory = ui.world.server.project({ 'long.txt': lines.join('') });
  await ui.open('Renew the words', { directory });
  await expect(status(page)).toContainText('Reported');
  await page.keyboard.press('d');
  await expect(pane(page)).toContainText('The old words of line 1.');

  const diff = page.getByRole('group', { name: 'Changes to long.txt' });
  await expect(async () => {
    await diff.press('End');
    await expect(diff).toContainText('The new words of line 8000.', { timeout: 500 });
  }).toPass();
  await page.screenshot({ path: test.info().outputPath('end.png') });
});

test('files that arrive while a message is typed leave the keys with it', async () => {
  const { page } = ui;
  let work!: () => void;
  const hold = new Promise<void>((resolve) => (work = resolve));
  ui.script((request) => (request.afterTool ? 'Done.' : { calls: [{ shell: 'echo 1 >a.txt' }], hold }));
  await ui.open('Count');
  await page.keyboard.press('d');
  await expect(page.getByText('The goal has changed no file.')).toBeVisible();
  await page.keyboard.type('mAlso ');
  work();
  await expect(file(page, 'a.txt')).toBeVisible();
  await page.keyboard.type('add 2.');
  await expect(textbox(page, 'Message to the agent')).toHaveValue('Also add 2.');
});

test('the lines around a change can be shown, masked, and commented on', async () => {
  const { page } = ui;
  const shell = `sed -i 's/^Line 15$/Fifteen/' a.txt`;
  ui.script((request) => (request.afterTool ? 'Done.' : { calls: [{ shell }] }));
  const lines = Array.from({ length: 30 }, (_, line) => `Line ${line + 1}\n`).with(
    1,
    'API_KEY=open-sesame\n',
  );
  await ui.open('Spell it out', { directory: ui.world.server.project({ 'a.txt': lines.join('') }) });
  await expect(status(page)).toContainText('Inspected');
  await page.keyboard.press('d');
  await expect(pane(page)).toContainText('Fifteen');
  await expect(pane(page)).not.toContainText('Line 4');
  for (const key of ['Enter', 'Tab']) await page.keyboard.press(key);
  await expect(button(pane(page), 'Show more lines').first()).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(pane(page)).toContainText('API_KEY=[redacted]');
  for (const key of ['Home', 'ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect(textbox(page, 'Comment on a.txt:3')).toBeFocused();
  await page.keyboard.press('Escape');
  await pane(page)
    .getByText('Line 4', { exact: true })
    .hover({ position: { x: 20, y: 5 } });
  await button(page, 'Comment on this line').click();
  await expect(textbox(page, 'Comment on a.txt:4')).toBeFocused();
  await page.screenshot({ path: test.info().outputPath('expanded.png') });
});
