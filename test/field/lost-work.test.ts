import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../src/app/connect.js';
import { MINUTE } from '../github/model/clock.js';
import { apart } from '../scenarios/epics.js';
import { Story } from '../scenarios/story.js';

it('anthropics/claude-code-action#1178: a fresh token publishes work that outlasted the first by running 70 minutes', async () => {
  const story = await Story.begin({ features: apart(1), engine: { work_minutes: 120 } });
  const { github, folder } = story;
  const tokens: string[] = [];
  const credential = {
    appId: String(github.app.id),
    appKey: github.app.privateKey,
    minted: (token: string) => void tokens.push(token),
  };
  story.world = connect({
    env: github.environment(''),
    host: 'cli',
    folder,
    credential,
    say: story.world.say,
    dryRun: false,
  });
  story.script(10, 'build; touch "$folder/half"; until [ -f "$folder/later" ]; do sleep 0.1; done');
  await story.tick();

  const working = story.work();
  await expect.poll(() => existsSync(join(folder, 'half')), { timeout: 120_000 }).toBe(true);
  // Both the engine and the local GitHub read this clock.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 70 * MINUTE, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  writeFileSync(join(folder, 'later'), '');
  await working;
  await story.tick();

  expect(() => github.as(tokens[0]!).issue(10)).toThrow(/credentials/i);
  expect([tokens.length, story.agentRuns]).toEqual([2, ['build 10']]);
  expect(github.writer.file('src/t10.mjs', story.pull(10).head.sha)).toContain('value = 10');
});
