import AxeBuilder from '@axe-core/playwright';
import { expect, test, type Locator, type Page } from '@playwright/test';
import type { App } from '../support/app';

type Scope = Page | Locator;

export const button = (scope: Scope, name: string) => scope.getByRole('button', { name, exact: true });
export const textbox = (scope: Scope, name: string) => scope.getByRole('textbox', { name, exact: true });
export const select = (scope: Scope, name: string) => scope.getByRole('combobox', { name, exact: true });
export const heading = (page: Page) => page.getByRole('heading', { level: 1 });
export const status = (page: Page) => page.getByRole('status', { name: 'Goal status' });
export const rows = (page: Page) => page.getByRole('listbox', { name: 'Goals' }).getByRole('option');
export const pane = (page: Page) => page.getByRole('region', { name: 'File', exact: true });
export const timeline = (page: Page) => page.getByRole('list', { name: 'Timeline' });

export async function openGoal(page: Page, title: string) {
  await rows(page).getByText(title, { exact: true }).click();
  await expect(heading(page)).toHaveText(title);
  await expect(status(page)).toBeVisible();
}

export async function openTab(page: Page, name: string) {
  await page.getByRole('tab', { name }).click();
  return page.getByRole('tabpanel');
}

/** Opens a closed group, and leaves an open one open. */
export async function expand(scope: Scope, name: string) {
  const head = scope.getByRole('button', { name: new RegExp(`^${name}`) }).first();
  if ((await head.getAttribute('aria-expanded')) === 'false') await head.click();
}

export async function chooseFromMenu(page: Page, name: string) {
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name }).click();
}

/** Runs the first match of the command menu. */
export async function runCommand(page: Page, words: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await select(page, 'Command or goal').fill(words);
  await page.keyboard.press('Enter');
}

/** Picks a match of the command menu with the arrow keys, as whatever approves something needs. */
export async function pickCommand(page: Page, words: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await select(page, 'Command or goal').fill(words);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
}

export const clipboard = (app: App) => app.electron.evaluate(({ clipboard }) => clipboard.readText());

export async function resize(app: App, width: number, height: number) {
  await app.page.setViewportSize({ width, height });
}

export async function setTheme(app: App, theme: 'light' | 'dark') {
  await app.execute('updateSettings', { theme });
  await app.page.waitForFunction((name) => matchMedia(`(prefers-color-scheme: ${name})`).matches, theme);
}

/** Waits until nothing on screen is still loading. */
export async function settled(page: Page) {
  await expect(page.locator('.loading')).toHaveCount(0);
}

/** No serious axe finding in either theme, and nothing wider than its pane. Leaves a picture of each. */
export async function expectAccessible(app: App) {
  const { page } = app;
  await settled(page);
  for (const theme of ['dark', 'light'] as const) {
    await setTheme(app, theme);
    await page.screenshot({ path: test.info().outputPath(`${theme}.png`) });
    const axe = new AxeBuilder({ page }).setLegacyMode(true).options({ resultTypes: ['violations'] });
    // The themes differ only in their colours.
    if (theme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
    const { violations } = await axe.analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect
      .soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${theme} ${id}: ${html}`)))
      .toEqual([]);
  }
  const overflowing = await page
    .locator('body, .page-scroll, .dialog-body, .goal-list')
    .evaluateAll((panes) =>
      panes.filter((pane) => pane.scrollWidth > pane.clientWidth).map((pane) => pane.className),
    );
  expect.soft(overflowing).toEqual([]);
}

/** The second half of a double click, after the first has had its effect. */
export async function secondClick(target: Locator) {
  await target.hover();
  await target.page().mouse.down({ clickCount: 2 });
  await target.page().mouse.up({ clickCount: 2 });
}
