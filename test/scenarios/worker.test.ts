import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Story } from './story.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];

it('gives the agent no variable that the user did not list', async () => {
  vi.stubEnv('GITHUB_TOKEN', 'canary').stubEnv('INPUT_MODEL-KEY', 'canary').stubEnv('DATABASE_URL', 'listed');
  onTestFinished(() => void vi.unstubAllEnvs());
  const story = await Story.begin({ features: ONE, engine: { env: ['DATABASE_URL'] } });
  story.script(10, '{ env; cat .git/config; } > "$folder/seen"');
  await story.tick();
  await story.work();
  const seen = readFileSync(join(story.folder, 'seen'), 'utf8');
  expect(seen).toContain('DATABASE_URL=listed');
  expect(seen).not.toContain('canary');
  expect(seen).not.toContain(story.github.tokens.app);
});

it('takes only the tree from an agent that commits, and runs nothing that it leaves in .git', async () => {
  const story = await Story.begin({ features: ONE, engine: { setup: 'mkdir -p vendor && date > vendor/installed' } });
  story.script(
    10,
    `build; git add src test; git commit -qm 'Closes #1'; git config core.fsmonitor "touch '$folder/ran'"`,
  );
  await story.run({ until: () => story.pulls.length > 0 });

  const pull_number = story.pull(10).number;
  const commits = story.github.writer.rest('GET /repos/{owner}/{repo}/pulls/{pull_number}/commits', { pull_number });
  expect(commits.map(({ commit }) => commit.message.trim())).toEqual([
    expect.stringMatching(/^Step 10\n\nTrace: #10\nScenario: Step 10 works/),
  ]);
  expect(story.github.writer.file('vendor/installed', story.pull(10).head.sha)).toBeUndefined();
  expect(existsSync(join(story.folder, 'ran'))).toBe(false);
  await story.expectAtRest();
});

it('stops an agent at the time limit, and goes on from what it had done', async () => {
  const story = await Story.begin({ features: ONE, engine: { work_minutes: 0.1 } });
  story.script(10, 'if [ -f half.txt ]; then build; else echo done > half.txt; sleep 600; fi');
  await story.run();
  expect(story.agentRuns).toEqual(['build 10', 'repair 10']);
  expect(story.github.writer.file('half.txt')).toBe('done\n');
  await story.expectDelivered();
});

it('spends nothing when setup fails, and says why', async () => {
  const story = await Story.begin({ features: ONE, engine: { setup: 'echo no lock file; false', max_attempts: 1 } });
  await story.run();
  expect(story.agentRuns).toEqual([]);
  expect(story.waits).toContain('no lock file');
  expect(Object.values(story.ledger.spend)).toEqual([{ tokens: 0, usd: 0 }]);
  await story.expectAtRest();
});
