import { expect, it } from 'vitest';
import { tick } from '../../src/tick/tick.js';
import type { Exchange } from '../github/index.js';
import { MINUTE } from '../github/model/clock.js';
import { Story } from './story.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];

it('finishes with no duplicate when the reply to every kind of write is lost once', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10, 11] }] });
  const struck = new Set<string>();
  const isNew = ({ write, summary }: Exchange) => {
    const kind = summary.replace(/[0-9a-f]{40}|\d+/g, '');
    return write && !struck.has(kind) && Boolean(struck.add(kind));
  };
  story.github.faults.add({ match: isNew, times: Infinity, effect: 'drop-reply' });

  for (let tries = 0; tries < 30; tries++) {
    if (
      await story.run().then(
        () => true,
        () => false,
      )
    )
      break;
  }

  expect(struck.size).toBeGreaterThan(12);
  expect(story.pulls).toEqual(['10 on 2 merged', '11 on 2 merged', '2 on main merged']);
  expect(story.agentRuns).toEqual(['build 10', 'build 11']);
  expect(story.comments()).toHaveLength(3);
  expect(story.github.writer.discussions()).toHaveLength(1);
  await story.expectDelivered();
});

it('starts a tick afresh after a server error, and hands out its work once', async () => {
  const story = await Story.begin({ features: ONE });
  story.github.faults.add({ match: /POST .*comments/, effect: { status: 502, performed: true } });
  await story.tick();
  expect(story.inFlight).toEqual(['build 10']);
  expect(story.comments()).toHaveLength(3);
  await story.expectAtRest();
});

it('fences a tick that stalls past its lease', async () => {
  const story = await Story.begin({ features: ONE });
  const stall = async () => {
    story.github.clock.advance(10 * MINUTE);
    await story.tick();
  };
  story.github.faults.add({ match: 'GET /repos/acme/shop/issues/comments', effect: { after: stall } });

  const stalled = await tick(story.connect(), { reach: 'admit' });

  expect([stalled.orders, story.inFlight]).toEqual([[], ['build 10']]);
  await story.expectAtRest();
});

it('does not merge a head that moved after it looked', async () => {
  const story = await Story.begin({ features: ONE });
  await story.run({ until: () => story.pulls.length > 0 });
  const push = () => story.github.writer.commit(story.pull(10).head.ref, { 'src/t10.mjs': 'broken' });
  story.github.faults.add({ match: /PUT .*merge/, effect: { before: push } });
  story.ci();
  await story.tick();
  expect(story.pulls).toEqual(['10 on main']);
  expect(story.inFlight).toEqual(['verify 10']);
});

it('posts no second plan when it stalls between looking for the first and posting it', async () => {
  const story = await Story.begin({ features: ONE });
  const stall = async () => {
    story.github.clock.advance(10 * MINUTE);
    await story.tick();
  };
  const fault = story.github.faults.add({ match: 'GET /repos/acme/shop/issues/1/comments', effect: { after: stall } });

  await tick(story.connect(), { reach: 'admit' });

  expect([fault.hits, story.comments().length]).toEqual([1, new Set(story.comments()).size]);
  await story.expectAtRest();
});

it('makes nothing twice while lists lag behind a lost reply or a new pull request', async () => {
  const story = await Story.begin({ features: ONE, listLag: 4000 });
  story.github.clock.advance(MINUTE);
  story.github.faults.add({ match: 'POST /repos/acme/shop/issues/1/comments', effect: 'drop-reply' });
  await story.tick();
  await story.work();
  await story.tick();
  story.github.clock.advance(MINUTE);

  expect(story.comments()).toHaveLength(new Set(story.comments()).size);
  expect(story.last.did).toEqual([expect.stringContaining('tests pass'), expect.stringContaining('Opened the pull')]);
});

it('decides nothing when GitHub is rate limited, and says when to come back', async () => {
  const story = await Story.begin({ features: ONE });
  story.github.faults.add({ match: 'query', skip: 2, effect: 'rate-limit' });
  await expect(story.tick()).rejects.toMatchObject({
    message: expect.stringContaining('rate limit'),
    fix: expect.stringContaining('run again after'),
  });
  expect(story.github.traffic.writes).toEqual([]);
});

it('asks for another run a bounded number of times while mergeability stays unknown', async () => {
  const story = await Story.begin({ features: ONE, unknownMergeabilityAsks: Infinity });
  await story.run();
  story.world = story.connect(story.github.tokens.app, { GITHUB_RUN_ID: '1' });
  const asked = [];
  for (let run = 0; run < 4; run++) asked.push((await story.tick()).again);
  expect(asked).toEqual([true, true, true, false]);
  expect(story.pulls).toEqual(['10 on main']);
  await story.expectAtRest();
});
