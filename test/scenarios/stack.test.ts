import { expect, it } from 'vitest';
import { FOUR } from './epics.js';
import { STEP_10 } from './changes.js';
import { Story } from './story.js';

it('builds the Skeleton alone, then #11 and #12 side by side, and stacks them in plan order though #12 finishes first', async () => {
  const story = await Story.begin({ features: [FOUR] });
  const lift = story.github.protect({ requiredReviews: 1 });

  await story.tick();
  expect(story.inFlight).toEqual(['build 10']);
  await story.work();
  await story.tick();
  expect(story.inFlight).toEqual([]);
  expect(story.waits).toContain('#11 waits: it starts when the Skeleton, #10, is green');

  story.ci();
  await story.tick();
  expect(story.inFlight).toEqual(['build 11', 'build 12']);

  await story.work(12);
  await story.tick();
  expect(story.pulls).toEqual(['10 on 2']);
  expect(story.waits).toContain('#12 waits: it is built, and joins the stack after #11');

  await story.work(11);
  await story.tick();
  // The worker of #11 has tested #12 on top of it.
  expect(story.pulls).toEqual(['10 on 2', '11 on 10', '12 on 11']);
  expect(story.inFlight).toEqual(['build 13']);

  await story.run();
  expect(story.pulls).toEqual(['10 on 2', '11 on 10', '12 on 11', '13 on 12']);
  expect(story.waits.match(/needs 1 more approving review/g)).toHaveLength(4);
  expect(story.agentRuns).toEqual(['build 10', 'build 12', 'build 11', 'build 13']);
  for (const trace of [10, 11, 12, 13]) {
    expect(story.github.writer.labels(trace).sort()).toEqual(['implemented', 'trace', 'verified']);
    expect(story.github.writer.pull(story.pull(trace).number)).toMatchObject({ commits: 1, changed_files: 2 });
  }
  await story.expectAtRest();

  lift();
  await story.run();
  await story.expectDelivered();
});

it('rebases #12 onto a sibling that merged while it was building, so that #13 starts from both', async () => {
  const story = await Story.begin({ features: [FOUR] });
  await story.tick();
  await story.work();
  await story.tick();
  story.ci();
  await story.tick();
  await story.work(11);
  await story.tick();
  story.ci();
  await story.tick();
  expect(story.pulls).toEqual(['10 on 2 merged', '11 on 2 merged']);

  await story.work(12);
  await story.tick();
  // Its own worker has tested it there.
  expect(story.inFlight).toEqual(['build 13']);

  await story.run();
  expect(story.agentRuns).toEqual(['build 10', 'build 11', 'build 12', 'build 13']);
  await story.expectDelivered();
});

it('orders a test run for a rebased Trace that no worker saw pass, and pushes nothing that fails it', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10, 11, 12] }] });
  const jealous = "if (require('node:fs').existsSync('src/t11.mjs')) throw new Error('not with 11');";
  story.script(12, `build; echo "${jealous}" > src/jealous.cjs; echo "import './jealous.cjs';" >> src/t12.mjs`);
  await story.run({ until: () => story.inFlight.includes('build 12') });
  await story.work(12);
  await story.tick();
  await story.work(11);
  await story.tick();
  expect(story.inFlight).toEqual(['verify 12']);

  await story.work();
  await story.tick();
  expect(story.inFlight).toEqual(['repair 12']);
  expect(story.github.writer.branches().filter((name) => name.startsWith('trace/12'))).toEqual([]);
});

it('tests a feature branch that main has passed beside its CI, and merges nothing that fails there', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10] }] });
  await story.run({ until: () => story.pulls.includes('2 on main') });
  const jealous =
    "import { existsSync } from 'node:fs';\nif (existsSync('src/t10.mjs')) throw new Error('not with 10');\n";
  story.github.admin.commit('main', { 'test/jealous.test.mjs': jealous });
  await story.tick();
  expect(story.github.writer.files(story.pull(2).head.sha)).toHaveProperty(['test/jealous.test.mjs']);
  story.ci();
  await story.tick();
  expect(story.inFlight).toEqual(['verify 2']);

  await story.work();
  await story.tick();
  expect([story.inFlight, story.pulls]).toEqual([['repair 2'], ['10 on 2 merged', '2 on main']]);
});

it('merges bottom-up only as reviews arrive, and closes issues only once their commits reach the target', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10, 11] }] });
  const { writer, admin } = story.github;
  story.github.protect({ requiredReviews: 1 });
  await story.run();

  admin.review(story.pull(11).number);
  await story.run();
  expect(story.pulls).toEqual(['10 on 2', '11 on 10']);

  admin.review(story.pull(10).number);
  await story.run();
  expect(story.pulls).toEqual(['10 on 2 merged', '11 on 2 merged', '2 on main']);
  expect(writer.issues('open').map(({ number }) => number)).toEqual([1, 2, 10, 11]);
  expect(story.pull(2).body).toContain('Closes #10\nCloses #11\nCloses #2');
  await story.expectAtRest();

  admin.review(story.pull(2).number);
  await story.run();
  await story.expectDelivered();
});

it('lands each Trace straight on a target of any name in trunk delivery', async () => {
  const files = { '.wtf/config.json': '{ "delivery": "trunk" }' };
  const story = await Story.begin({ features: [FOUR], files, defaultBranch: 'stable', deleteBranchOnMerge: true });
  await story.run();
  expect(story.pulls).toEqual([10, 11, 12, 13].map((trace) => `${trace} on stable merged`));
  await story.expectDelivered();
});

it('runs Features side by side unless one is blocked or shares files with another', async () => {
  const story = await Story.begin({
    features: [
      { number: 2, traces: [10] },
      { number: 3, traces: [11] },
      { number: 4, traces: [12], blockedBy: [2] },
      { number: 5, traces: [{ number: 13, areas: ['src/t11.mjs'] }] },
    ],
  });
  await story.tick();
  expect(story.inFlight).toEqual(['build 10', 'build 11']);
  expect(story.waits).toContain('#4 waits: it is blocked by #2');
  expect(story.waits).toContain('#5 waits: it may share files with #3');

  await story.run();
  expect(story.agentRuns).toHaveLength(4);
  await story.expectDelivered();
});

it.each(['staged', 'trunk'] as const)(
  'does not merge a %s Feature that passes alone but breaks the target as it now is',
  async (delivery) => {
    const story = await Story.begin({ features: [{ number: 2, traces: [10], delivery }] });
    await story.run({ until: () => story.pulls.some((pull) => pull.endsWith('on main')) });
    const last = story.pull(delivery === 'staged' ? 2 : 10);
    story.github.writer.commit('main', {
      'test/guard.test.mjs': `import assert from 'node:assert';
import { existsSync } from 'node:fs';
import test from 'node:test';
test('there is no t10', () => assert.ok(!existsSync('src/t10.mjs')));`,
    });

    await story.run();

    const { state, head } = story.github.writer.pull(last.number);
    // A feature branch takes in the target before it is tested, so that its CI runs meanwhile.
    expect([state, head.sha === last.head.sha]).toEqual(['open', delivery === 'trunk']);
    const where = delivery === 'trunk' ? 'on top of `main`' : `on pull request #${last.number}`;
    expect(story.waits).toContain(`${where}, the tests fail`);
    expect(story.waits).toContain('it has had 3 attempts');
    await story.expectAtRest();
  },
);

it("tests a person's commit on a Trace branch before merging it", async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10], delivery: 'trunk' }] });
  await story.run({ until: () => story.pulls.length > 0 });
  story.github.writer.commit(story.pull(10).head.ref, { 'NOTES.md': 'Mine.' });
  story.github.writer.commit('main', { 'OTHER.md': 'Moved on.' });
  story.ci();

  await story.tick();
  expect(story.inFlight).toEqual(['verify 10']);

  await story.run();
  expect(story.github.writer.files()).toMatchObject({ 'NOTES.md': 'Mine.', 'OTHER.md': 'Moved on.' });
  await story.expectDelivered();
});

it('repairs a Trace that conflicts with the one that joined before it', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10, 11, 12] }] });
  story.script(11, `build; echo 'export const shared = [11];' > src/shared.mjs`);
  story.script(
    12,
    `build; [ $PLATE_WORK = build ] && list=12 || list='11, 12'; echo "export const shared = [$list];" > src/shared.mjs`,
  );

  await story.run();

  expect(story.agentRuns).toEqual(['build 10', 'build 11', 'build 12', 'repair 12']);
  expect(story.brief(12)).toContain('- src/shared.mjs');
  expect(story.github.writer.file('src/shared.mjs')).toBe('export const shared = [11, 12];\n');
  await story.expectDelivered();
});

it('resumes from labels and branches: what is labelled as built is never built again', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [{ number: 10, labels: ['implemented'] }] }] });
  await story.run();
  expect(story.waits).toContain('#10 waits: it is labelled as built, but has no branch');

  story.github.writer.commit('trace/10-my-own-slug', STEP_10);
  await story.run();

  expect(story.agentRuns).toEqual([]);
  expect(story.pull(10).head.ref).toBe('trace/10-my-own-slug');
  await story.expectDelivered();
});
