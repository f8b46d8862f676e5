import { expect, it } from 'vitest';
import { EPIC } from '../epics.js';
import { Story } from '../story.js';
import { expectLanded, git, inBothFlavours, pushTo, trunk } from './judge.js';

const NO_CI = { ci: () => false };
const WORKFLOW = {
  '.github/workflows/ci.yml': `name: CI\non: pull_request\njobs:\n  build:\n    runs-on: ubuntu-latest\n    steps: [{ run: 'true' }]\n`,
};
const shared = (list: string) => `export const shared = [${list}];\n`;
const onRepair = (commands: string) => `if [ $PLATE_WORK = repair ]; then ${commands}; else build; fi`;

function requestChanges(story: Story, issue: number, by = story.github.writer, body = 'Explain the value.') {
  const comments = [{ path: `src/t${issue}.mjs`, line: 1, body: `Here, says ${by.login}.<!-- HIDDEN -->` }];
  const review = { pull_number: story.pull(issue).number, event: 'REQUEST_CHANGES', body, comments };
  by.rest('POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews', review);
}

inBothFlavours(({ begin, stacked }) => {
  it("repairs a conflict with main on top of a person's commit", async () => {
    const { story, release } = await stacked({ features: trunk(10, 11) });
    pushTo(story, 10, { 'src/shared.mjs': shared('10') });
    story.github.admin.commit('main', { 'src/shared.mjs': shared('0') });
    story.script(10, `grep -q '^<<<<<<<' src/shared.mjs && echo 'export const shared = [0, 10];' > src/shared.mjs`);
    release();
    await story.run();
    expect(story.agentRuns).toEqual(['build 10', 'build 11', 'repair 10']);
    expect(story.github.writer.file('src/shared.mjs')).toBe(shared('0, 10'));
    await expectLanded(story, { once: [10, 11], byHand: [10] });
  });

  it('repairs a tree that is red after a restack, and pushes nothing before that', async () => {
    const { story, release } = await stacked({ features: trunk(10, 11) });
    const { sha } = story.pull(10).head;
    story.github.admin.commit('main', {
      'test/guard.test.mjs': `import assert from 'node:assert';
import { existsSync } from 'node:fs';
import test from 'node:test';
test('t10 is documented', () => assert.ok(!existsSync('src/t10.mjs') || existsSync('T10.md')));`,
    });
    story.script(10, 'echo Ten. > T10.md');
    release();
    await story.run({ until: () => story.inFlight.includes('repair 10') });
    expect(story.pull(10).head.sha).toBe(sha);
    await story.run();
    expect(story.brief(10)).toContain('t10 is documented');
    await expectLanded(story, { once: [10, 11] });
  });

  it('runs failed jobs again, and repairs only what is red twice', async () => {
    const story = await begin({ features: trunk(10, 11), files: WORKFLOW });
    const { actions, writer } = story.github;
    story.script(11, onRepair('echo Mended. > MENDED.md'));
    const ci = async () => {
      const queued = actions.queued();
      for (const run of queued) {
        const red = run.headBranch.includes('/10-') ? run.attempt === 1 : !writer.file('MENDED.md', run.headSha);
        await actions.play(run, {
          job(job) {
            if (red) job.print('\u001b[31mMENDED.md is missing\u001b[0m\n##[error]Exit code 1.\nPost job cleanup.');
            return red ? 'failure' : 'success';
          },
        });
      }
      return queued.length > 0;
    };
    await story.run({ ci });
    expect(story.agentRuns).toEqual(['build 10', 'build 11', 'repair 11']);
    expect(story.brief(11)).toContain('```\nMENDED.md is missing\n##[error]Exit code 1.\n```');
    expect(Math.max(...actions.runs().map(({ attempt }) => attempt))).toBe(2);
    await expectLanded(story, { once: [10, 11] });
  });

  it("makes a writer's changes once, and hears nobody else", async () => {
    const { story, release } = await stacked({ features: trunk(10, 11) });
    const { writer, stranger, tokens } = story.github;
    story.script(10, `echo '// Because.' >> src/t10.mjs`);
    requestChanges(story, 10, stranger, 'CANARY');
    stranger.comment(story.pull(10).number, 'CANARY');
    requestChanges(story, 11, story.github.as(tokens.actions), 'CANARY');
    requestChanges(story, 10);
    release();
    await story.run();

    expect(story.agentRuns).toEqual(['build 10', 'build 11', 'repair 10']);
    expect(story.brief(10)).toMatch(/Explain the value\.\s+### On `src\/t10.mjs`, line 1\s+Here, says writer\./);
    expect(story.brief(10)).not.toMatch(/CANARY|HIDDEN|stranger/);
    expect(story.waits).toContain('#10 waits: a reviewer asked for changes');
    await story.expectAtRest();

    writer.review(story.pull(10).number);
    story.github.as(tokens.actions).review(story.pull(11).number);
    await story.run();
    expect(writer.file('src/t10.mjs')).toContain('Because');
    await expectLanded(story, { once: [10, 11] });
  });

  it('repairs a feature pull request that conflicts, without rewriting its branch', async () => {
    const story = await begin({ features: [{ number: 2, traces: [10] }] });
    await story.run({ until: () => story.pulls.includes('2 on main') });
    const mine = pushTo(story, 2, { 'src/shared.mjs': shared('2') });
    story.github.admin.commit('main', { 'src/shared.mjs': shared('0') });
    story.script(2, `echo 'export const shared = [0, 2];' > src/shared.mjs`);
    await story.run();
    expect(story.agentRuns).toEqual(['build 10', 'repair 2']);
    expect(git(story, 'rev-list', 'main')).toContain(mine);
    expect(story.github.writer.file('src/shared.mjs')).toBe(shared('0, 2'));
    await expectLanded(story, { once: [10], byHand: [2] });
  });
});

/** One open pull request, on which CI from outside Actions has just failed. */
async function redOutside() {
  const story = await Story.begin({ features: trunk(10) });
  await story.run(NO_CI);
  const output = { title: 'Lint', summary: 'src/t10.mjs:1 lacks a comment' };
  const check = { head_sha: story.pull(10).head.sha, name: 'build', conclusion: 'failure', output };
  story.github.as(story.github.tokens.app).rest('POST /repos/{owner}/{repo}/check-runs', check);
  return story;
}

it('counts the first failure of other CI, and puts the repair on a commit that arrives meanwhile', async () => {
  const story = await redOutside();
  story.script(10, `echo '// A comment.' >> src/t10.mjs`);
  await story.tick();
  expect(story.inFlight).toEqual(['repair 10']);
  pushTo(story, 10);
  await story.run();
  expect(story.brief(10)).toContain('src/t10.mjs:1 lacks a comment');
  expect(story.agentRuns).toEqual(['build 10', 'repair 10']);
  expect(story.github.writer.file('src/t10.mjs')).toContain('A comment');
  await expectLanded(story, { once: [10], byHand: [10] });
});

it('counts the first failure of jobs that it may not run again, and stops when the agent finds nothing to change', async () => {
  const story = await Story.begin({ features: trunk(10), files: WORKFLOW });
  story.github.faults.add({ match: 'rerun-failed-jobs', effect: { status: 403 }, times: Infinity });
  await story.run(NO_CI);
  for (const run of story.github.actions.queued()) await story.github.actions.play(run, { job: () => 'failure' });
  await story.run(NO_CI);
  expect(story.agentRuns).toEqual(['build 10', 'repair 10']);
  expect(story.waits).toMatch(/`build` failed on pull request #\d+\. Push a fix/);
  await story.expectAtRest();
});

it("stops repairing at the Trace's cap, until a person asks again", async () => {
  const story = await Story.begin({ features: trunk(10) });
  story.script(10, onRepair(`echo '// Again.' >> src/t10.mjs`));
  await story.run({ ci: () => story.ci('failure') });
  expect(story.agentRuns).toEqual(['build 10', 'repair 10', 'repair 10']);
  expect(story.waits).toMatch(/`build` failed on pull request #\d+, and it has had 3 attempts/);
  await story.expectAtRest();

  story.github.writer.comment(EPIC, '/plate retry #10');
  await story.run();
  await expectLanded(story, { once: [10] });
});

it("leaves to a person a repair that loosens the pull request's own test", async () => {
  const story = await redOutside();
  story.script(10, `sed -i 's/assert.equal(value, 10)/assert.ok(value)/' test/t10.test.mjs`);
  await story.run({ ci: () => story.agentRuns.length > 1 && story.orders.length === 0 && story.ci() });
  expect(story.pulls).toEqual(['10 on main']);
  expect(story.waits).toContain('no longer asserts');
  await story.expectAtRest();
});
