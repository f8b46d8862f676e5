import { expect, it } from 'vitest';
import { Story } from '../story.js';
import { expectLanded, inBothFlavours, nativeStacks, trunk, verifications } from './judge.js';

const CHAIN = trunk(10, 11, { number: 12, buildsOn: [11] });
const requests = (story: Story, pattern: RegExp) => story.github.traffic.writes.filter((write) => pattern.test(write));

inBothFlavours(({ native, stacked }) => {
  it.each(['merge', 'squash', 'rebase'] as const)(
    'lands a stack by %s, bottom first, testing no tree twice',
    async (method) => {
      const { story, release } = await stacked({ features: CHAIN, mergeMethods: [method] });
      if (native) expect(nativeStacks(story)).toEqual([[10, 11, 12]]);
      await story.expectAtRest();

      release();
      await story.run();

      expect(story.pulls).toEqual(['10 on main merged', '11 on main merged', '12 on main merged']);
      expect(requests(story, /^PUT .*\/merge$/)).toHaveLength(native ? 0 : 3);
      expect(verifications(story)).toEqual([]);
      await expectLanded(story, { once: [10, 11, 12] });
    },
  );
});

it('starts a new native stack after the first has wholly merged', async () => {
  const story = await Story.begin({ features: trunk(10, 11, 12, 13), engine: { max_open_prs: 2 } });
  const release = story.github.protect({ requiredReviews: 1, bypass: ['admin'] });
  await story.run();
  expect(nativeStacks(story)).toEqual([[10, 11]]);
  expect(story.waits).toContain('#12 waits: 2 pull requests may be open at once');

  story.github.admin.merge(story.pull(11).number);
  await story.run();
  expect(nativeStacks(story)).toEqual([[12, 13]]);

  release();
  await story.run();
  await expectLanded(story, { once: [10, 11, 12, 13] });
});

it('links and merges once when the replies are lost', async () => {
  const story = await Story.begin({ features: trunk(10, 11) });
  const release = story.github.protect({ requiredReviews: 1 });
  const faults = [/^POST .*\/stacks$/, /^PUT .*merge-async$/].map((match) =>
    story.github.faults.add({ match, effect: 'drop-reply' }),
  );
  await story.run();
  expect(nativeStacks(story)).toEqual([[10, 11]]);
  expect(requests(story, /stacks/)).toHaveLength(1);

  release();
  await story.run();
  expect(faults.map(({ hits }) => hits)).toEqual([1, 1]);
  await expectLanded(story, { once: [10, 11] });
});

it('does not take an accepted merge for a merge: a push in between cancels it', async () => {
  const story = await Story.begin({ features: trunk(10) });
  const { sleep } = story.world;
  await story.run({ until: () => story.pulls.length > 0 });
  story.ci();
  let pushed = '';
  story.world.sleep = (milliseconds) => {
    if (requests(story, /merge-async/).length > 0)
      pushed ||= story.github.writer.commit(story.pull(10).head.ref, { 'LATE.md': 'Late.' });
    return sleep(milliseconds);
  };

  const { did } = await story.tick();

  expect(did.join()).not.toContain('Merged');
  expect(story.orders.map(({ hold }) => [hold.kind, hold.base])).toEqual([['verify', pushed]]);
  await story.run();
  await expectLanded(story, { once: [10] });
});

it('keeps a plain chain where the token may not make stacks', async () => {
  const story = await Story.begin({ features: trunk(10, 11) });
  const release = story.github.protect({ requiredReviews: 1 });
  story.github.faults.add({ match: 'POST /repos/acme/shop/stacks', effect: { status: 403 }, times: Infinity });
  await story.run();
  expect(nativeStacks(story)).toEqual([]);
  expect(story.waits).not.toContain('403');
  await story.expectAtRest();

  release();
  await story.run();
  await expectLanded(story, { once: [10, 11] });
});
