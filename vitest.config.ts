import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Many tests start threads, processes and Chromium, which is slow on a busy two-core machine.
  test: { include: ['test/**/*.test.ts'], testTimeout: 90_000, hookTimeout: 90_000, maxWorkers: 2 },
});
