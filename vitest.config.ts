import { defineConfig } from 'vitest/config';

/** Whole stories and sample projects, with real git. Together they take minutes, so `npm test` runs only the first. */
const FIRST_STORY = 'test/scenarios/stack.test.ts';
const STORIES = [
  'test/{scenarios,field,hosts,properties,simulation}/**/*.test.ts',
  'test/ledger/year.test.ts',
  'test/proof/{node,vitest,situations}.test.ts',
];
const ELSEWHERE = ['test/e2e/**', '**/*.real.test.ts', '**/node_modules/**'];

export default defineConfig({
  test: {
    // The default leaves a core idle, which halves a two-core machine.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [...ELSEWHERE, ...STORIES],
          testTimeout: 120_000,
          hookTimeout: 120_000,
          // GitHub's workflow parser imports JSON in a way that only a bundler accepts.
          deps: {
            optimizer: {
              ssr: { enabled: true, include: ['@actions/workflow-parser', '@actions/workflow-parser/actions/index'] },
            },
          },
        },
      },
      { test: { name: 'live', include: ['test/contract/*.live.ts'], testTimeout: 900_000, hookTimeout: 300_000 } },
      { test: { name: 'stack', include: [FIRST_STORY], testTimeout: 300_000 } },
      { test: { name: 'stories', include: STORIES, exclude: [...ELSEWHERE, FIRST_STORY], testTimeout: 300_000 } },
      {
        test: {
          name: 'real',
          include: ['test/**/*.real.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});
