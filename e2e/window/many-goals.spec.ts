import { storeFinishedGoals } from '../../test/support/finished-goals';
import { expect, test } from '../support/fixtures';
import { heading, rows } from './helpers';

test('a long list draws only the rows in view, and reaches its end by key and by search', async ({ app }) => {
  storeFinishedGoals(app.dataDir, 500);
  const { page } = await app.launch();
  await expect(rows(page).first()).toContainText('module 499 ');
  await expect(page.getByText('Finished 500')).toBeVisible();
  expect(await rows(page).count()).toBeLessThan(40);
  await rows(page).first().click();
  await page.keyboard.press('End');
  await expect(heading(page)).toContainText('module 0 ');
  await expect(rows(page).last()).toBeInViewport();
  await page.getByRole('searchbox').fill('module 321');
  await expect(rows(page)).toHaveText([/module 321 /]);
});
