import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../src/app/connect.js';
import { MINUTE } from '../github/model/clock.js';
import { Story } from '../scenarios/story.js';
import { withWorkflow } from '../scenarios/workflow-ci.js';

const ONE = { number: 2, traces: [10], delivery: 'trunk' as const };
const NO_CI = { ci: () => false };

describe('renovatebot/renovate#1853', () => {
  it('merges nothing while lint is green and the tests have yet to appear', async () => {
    const story = await Story.begin({ features: [ONE], engine: { checks: ['lint', 'build'] } });
    await story.run(NO_CI);
    story.github.writer.setStatus(story.pull(10).head.sha, 'lint');

    await story.run(NO_CI);
    expect(story.waits).toContain('`build` has not reported');
    expect(story.pulls).toEqual(['10 on main']);
    await story.expectAtRest();

    story.github.clock.advance(MINUTE);
    story.github.as(story.github.tokens.app).addCheck(story.pull(10).head.sha, 'build');
    await story.run(NO_CI);
    await story.expectDelivered();
  });

  it('does not take finding no checks for green, unless `checks` is empty', async () => {
    const story = await Story.begin({ features: [ONE], engine: { checks: undefined } });
    await story.run(NO_CI);
    expect(story.pulls).toEqual(['10 on main']);
    expect(story.waits).toContain('`[]` relies on `plate/verify` alone');
    await story.expectAtRest();

    story.configure({ engine: { checks: [] } });
    await story.run(NO_CI);
    await story.expectDelivered();
  });
});

describe('github/gh-aw#44073', () => {
  it("pushes as the App though the checkout has persisted the job's credential, and names the CI that it waits for", async () => {
    const { story } = await withWorkflow({ features: [ONE] });
    const { github, folder } = story;
    const clone = join(folder, 'clone');
    const header = `AUTHORIZATION: basic ${btoa(`x-access-token:${github.tokens.actions}`)}`;
    execFileSync('git', [
      'clone',
      '-q',
      '-c',
      `http.${github.serverUrl}/.extraheader=${header}`,
      '-l',
      github.git.directory,
      clone,
    ]);
    vi.stubEnv('GIT_CONFIG_GLOBAL', join(clone, '.git/config')).stubEnv('GITHUB_TOKEN', github.tokens.actions);
    onTestFinished(() => void vi.unstubAllEnvs());
    const credential = { appId: String(github.app.id), appKey: github.app.privateKey, minted: () => undefined };
    const env = github.environment(github.tokens.actions);
    story.world = {
      ...connect({ env, host: 'cli', folder: join(clone, '.git'), credential, say: story.world.say, dryRun: false }),
      sleep: story.world.sleep,
    };

    await story.run(NO_CI);

    const pushers = github.traffic.log
      .filter(({ summary }) => summary.startsWith('git push'))
      .map(({ login }) => login);
    expect([...new Set(pushers)]).toEqual([github.app.login]);
    expect([github.actions.held().length, github.actions.queued().length]).toEqual([0, 1]);
    expect([story.pulls, story.waits]).toEqual([['10 on main'], expect.stringContaining('`.github/workflows/ci.yml`')]);
  });

  it('names CI that is held for approval, and takes nothing to the target before it has run', async () => {
    const { story, run } = await withWorkflow({ features: [{ number: 2, traces: [10, 11] }], as: 'actions' });
    await run();
    expect(story.pulls).toEqual(['10 on 2 merged', '11 on 2 merged', '2 on main']);
    expect(story.comments().join()).toMatch(/GitHub holds CI for approval.*Approve the run.*App or a personal token/);
    await story.expectAtRest();

    story.github.actions.approve(story.github.actions.held().at(-1)!);
    await run();
    await story.expectDelivered();
  });
});

it('juspay/neurolink#1686: a stack lands bottom-up though CI runs only for main', async () => {
  const traces = [10, 11, 12];
  const { story, run } = await withWorkflow(
    { features: [{ ...ONE, traces }] },
    '{ pull_request: { branches: [main] } }',
  );
  await run();
  const passed = story.github.actions.runs({ workflow: 'CI' }).map(({ headSha }) => headSha);
  for (const trace of traces) expect(passed).toContain(story.pull(trace).head.sha);
  expect(story.log.flatMap((line) => /^Merged pull request.*#(1[0-2])\b/.exec(line)?.[1] ?? [])).toEqual([
    '10',
    '11',
    '12',
  ]);
  await story.expectDelivered();
});
