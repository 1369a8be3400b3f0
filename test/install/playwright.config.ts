import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../../test-results/install',
  workers: 1,
  timeout: 600_000,
  expect: { timeout: 120_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
