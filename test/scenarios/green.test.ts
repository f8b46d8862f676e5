import { describe, expect, it } from 'vitest';
import { EPIC } from './epics.js';
import { type Setting, Story } from './story.js';

const ONE = { number: 2, traces: [10], delivery: 'trunk' as const };
const NO_CI = { ci: () => false };

const workflow = (trigger: string) => ({
  '.github/workflows/ci.yml': `name: CI\non: ${trigger}\njobs:\n  build:\n    runs-on: ubuntu-latest\n    steps: [{ run: 'true' }]\n`,
});

/** A story whose CI is a workflow that the engine must find by itself. */
async function withWorkflow(setting: Setting, trigger = 'pull_request') {
  const story = await Story.begin({
    ...setting,
    files: workflow(trigger),
    engine: { checks: undefined, ...setting.engine },
  });
  const ci = async () => {
    const queued = story.github.actions.queued();
    for (const run of queued) await story.github.actions.play(run);
    return queued.length > 0;
  };
  return { story, run: () => story.run({ ci }) };
}

describe('what is green', () => {
  it('waits for every named check on the exact head, however quickly another passes', async () => {
    const story = await Story.begin({ features: [ONE], engine: { checks: ['lint', 'build'] } });
    await story.run(NO_CI);
    story.github.writer.setStatus(story.pull(10).head.sha, 'lint');

    await story.run(NO_CI);
    expect(story.waits).toContain('`build` has not reported');
    await story.expectAtRest();

    story.github.as(story.github.tokens.app).addCheck(story.pull(10).head.sha, 'build');
    await story.run(NO_CI);
    await story.expectDelivered();
  });

  it('does not take finding no checks for green, unless `checks` is empty', async () => {
    const story = await Story.begin({ features: [ONE], engine: { checks: undefined } });
    await story.run(NO_CI);
    expect(story.pulls).toEqual(['10 on main']);
    expect(story.waits).toContain('set it to `[]`');
    await story.expectAtRest();

    story.configure({ engine: { checks: [] } });
    await story.run(NO_CI);
    await story.expectDelivered();
  });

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

  it('lands a stack bottom-up when CI runs only for the target', async () => {
    const traces = [10, 11, 12];
    const { story, run } = await withWorkflow(
      { features: [{ ...ONE, traces }] },
      '{ pull_request: { branches: [main] } }',
    );
    await run();
    const passed = story.github.actions.runs({ workflow: 'CI' }).map(({ headSha }) => headSha);
    for (const trace of traces) expect(passed).toContain(story.pull(trace).head.sha);
    await story.expectDelivered();
  });
});

describe('with GITHUB_TOKEN alone', () => {
  const setting: Setting = { features: [{ number: 2, traces: [10, 11] }], as: 'actions' };

  it('builds on held CI and merges into the feature branch, but waits for approval before the target', async () => {
    const { story, run } = await withWorkflow(setting);
    await run();
    expect(story.pulls).toEqual(['10 on 2 merged', '11 on 2 merged', '2 on main']);
    expect(story.comments().join()).toMatch(/GitHub holds CI for approval.*Approve the run.*App or a personal token/);
    await story.expectAtRest();

    story.github.actions.approve(story.github.actions.held().at(-1)!);
    await run();
    await story.expectDelivered();
  });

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
