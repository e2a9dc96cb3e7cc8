import { defineConfig } from '@playwright/test';
import { findBrowser } from './src/visit/render/find-browser.js';

// Playwright Test opens the HTML pages that sitemill writes. Everything else runs in Vitest.
export default defineConfig({
  testDir: 'test',
  testMatch: '**/*.spec.ts',
  timeout: 180_000,
  workers: 2,
  reporter: 'list',
  use: { launchOptions: { executablePath: await findBrowser() } },
});
