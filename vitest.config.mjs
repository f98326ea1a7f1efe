import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    globalSetup: ['test/helpers/find-sandbox.ts'],
    setupFiles: ['test/helpers/setup.ts'],
    tags: [{ name: 'slow', description: 'Takes over about 5 s, and so runs with the stress tests.' }],
    // Most tests wait on child processes, so even a small machine gains from a few at once.
    maxWorkers: 4,
    // Loading the source anew for each file takes longer than most files' tests. setup.ts cleans up between them.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
