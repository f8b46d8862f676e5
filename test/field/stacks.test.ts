import { expect, it } from 'vitest';
import { expectLanded, git, pushTo, trunk } from '../scenarios/stacks/judge.js';
import { Story } from '../scenarios/story.js';

/** #11 on #10, both green, and waiting for a review until `release`. */
async function stacked() {
  const story = await Story.begin({ features: trunk(10, 11), nativeStacks: false });
  const release = story.github.protect({ requiredReviews: 1, bypass: ['admin'] });
  await story.run();
  expect(story.pulls).toEqual(['10 on main', '11 on 10']);
  return { story, release, a: story.pull(10), b: story.pull(11) };
}

it("cli/cli#14223: after A is squashed, B is retargeted before A's branch is deleted", async () => {
  const { story, a, b } = await stacked();
  const { admin, traffic } = story.github;
  admin.merge(a.number, 'squash');
  traffic.reset();

  await story.tick();

  const order = traffic.writes.filter(
    (write) => write.includes(a.head.ref) || write === `PATCH /repos/acme/shop/pulls/${b.number}`,
  );
  expect(order.slice(0, 2)).toEqual([expect.stringMatching(/^PATCH/), expect.stringMatching(/^git push/)]);
  expect([story.pulls, admin.branches().includes(a.head.ref)]).toEqual([['10 on main merged', '11 on main'], false]);
});

it('github/gh-stack#169: B keeps only its own diff when A, with two commits on one line, is squashed', async () => {
  const { story, a, b } = await stacked();
  pushTo(story, 10, { 'src/t10.mjs': 'export const value = 10; // Checked.\n' });
  await story.run();
  story.github.admin.merge(a.number, 'squash');

  await story.run();

  expect(git(story, 'diff', '--name-only', `main...${b.head.ref}`)).toEqual(['src/t11.mjs', 'test/t11.test.mjs']);
  expect(story.github.writer.pull(b.number)).toMatchObject({ base: { ref: 'main' }, commits: 1, mergeable: true });
  expect(story.agentRuns).toEqual(['build 10', 'build 11']);
});

it('Meridiona/meridian#751: B waits while its retargeting is delayed, and is not done until its commits are on main', async () => {
  const { story, release, a, b } = await stacked();
  const { admin, faults, clock } = story.github;
  const delay = faults.add({
    match: `PATCH /repos/acme/shop/pulls/${b.number}`,
    times: Infinity,
    effect: { status: 422 },
  });
  release();
  await story.run();
  clock.advance(18_000);
  await story.run();
  expect([delay.hits > 0, story.pulls]).toEqual([true, ['10 on main merged', '11 on 10']]);

  // A person does what the engine would not.
  admin.merge(b.number);
  delay.remove();
  await story.tick();
  expect([admin.pull(b.number).base.ref, admin.file('src/t11.mjs'), admin.issue(11).state]).toEqual([
    a.head.ref,
    undefined,
    'open',
  ]);

  await story.run();
  expect([story.waits, admin.file('src/t11.mjs'), admin.issue(11).state]).toEqual(['', expect.any(String), 'closed']);
  expect(story.agentRuns).toEqual(['build 10', 'build 11']);
});

it('github/gh-stack#504: three green low-risk layers land with nobody touching them', async () => {
  const features = trunk(...[10, 11, 12].map((number) => ({ number, labels: ['risk:low'] })));
  const story = await Story.begin({ features, autonomy: { risk_tolerance: 'low' }, nativeStacks: true });
  // The rule only holds the layers back until all three are there.
  const lift = story.github.protect({ requiredReviews: 1 });
  await story.run();
  expect(story.pulls).toEqual(['10 on main', '11 on 10', '12 on 11']);
  lift();
  await story.run();
  await expectLanded(story, { once: [10, 11, 12] });
  const mergers = story.github.writer.pulls().map(({ number }) => story.github.writer.pull(number).merged_by?.login);
  expect(mergers).toEqual(Array(3).fill(story.github.app.login));
});
