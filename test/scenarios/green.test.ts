import { describe, expect, it } from 'vitest';
import { EPIC } from './epics.js';
import { type Setting, Story } from './story.js';
import { withWorkflow } from './workflow-ci.js';

const ONE = { number: 2, traces: [10], delivery: 'trunk' as const };
const NO_CI = { ci: () => false };

describe('what is green', () => {
  it.each(['ruleset', 'classic'] as const)("takes the expected checks from the target's %s rules", async (source) => {
    const story = await Story.begin({ features: [{ ...ONE, delivery: 'staged' }], engine: { checks: undefined } });
    story.github.protect({ source, requiredChecks: ['build'] });
    await story.run(NO_CI);
    expect(story.pulls).toEqual(['10 on 2']);

    await story.run();
    await story.expectDelivered();
  });

  it('names a check that failed, and builds nothing on a red Skeleton', async () => {
    const story = await Story.begin({ features: [{ ...ONE, traces: [10, 11] }] });
    await story.run({ ci: () => story.ci('failure') });
    expect(story.pulls).toEqual(['10 on main']);
    expect(story.waits).toContain('`build` failed on pull request');
    await story.expectAtRest();
  });
});

describe('with GITHUB_TOKEN alone', () => {
  const setting: Setting = { features: [{ number: 2, traces: [10, 11] }], as: 'actions' };

  it('approves its own held runs when the user opts in', async () => {
    const { story, run } = await withWorkflow({ ...setting, engine: { approve_ci: true } });
    await run();
    await story.expectDelivered();
  });

  it('says so when GitHub will not let it approve them', async () => {
    const { story, run } = await withWorkflow({
      features: [ONE],
      as: 'actions',
      engine: { approve_ci: true },
      actionsMayApproveRuns: false,
    });
    await run();
    expect(story.waits).toContain('GitHub answered 403');
    expect(story.waits).toContain('GitHub holds CI for approval');
    await story.expectAtRest();
  });

  it('names the setting when Actions may not open pull requests, and loses no work', async () => {
    const story = await Story.begin({ ...setting, actionsMayOpenPulls: false });
    await story.run();
    expect(story.pulls).toEqual([]);
    expect(story.comments().join()).toContain('"Allow GitHub Actions to create and approve pull requests"');
    await story.expectAtRest();

    story.github.settings.actionsMayOpenPulls = true;
    story.github.writer.comment(EPIC, '/plate go');
    await story.run();
    expect(story.agentRuns).toEqual(['build 10', 'build 11']);
    await story.expectDelivered();
  });

  it('says that Discussions are off, works on, and posts the dashboard once they are on', async () => {
    const story = await Story.begin({ ...setting, discussions: false });
    await story.run();
    expect(story.waits).toMatch(/Discussions are off.*Turn on Discussions/);
    expect(story.github.writer.issue(EPIC).state).toBe('closed');
    await story.expectAtRest();

    story.github.settings.discussions = true;
    await story.tick();
    expect(story.github.writer.discussions()).toHaveLength(1);
    await story.expectDelivered();
  });
});
