import { zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { findLedgerBlock, parseLedger } from '../../src/core/ledger/format.js';
import { markerKey } from '../../src/core/markers.js';
import { HOUR } from '../github/model/clock.js';
import { dropDiscussion, dropLedgerRef, startDiscussion } from '../scenarios/discussions.js';
import { admitted } from '../scenarios/legs.js';
import { begin, offer } from '../scenarios/merging/offers.js';
import { Story } from '../scenarios/story.js';

it('actions/stale#1136: finds its Discussion and its artifact under 250 others each, and resets no spend', async () => {
  const { story, actions, run, leg, result, upload, charged } = await admitted();
  const { stranger, admin } = story.github;
  let others = 0;
  const bury = () => {
    for (const last = others + 250; others < last; others++) {
      startDiscussion(stranger, `Question ${others}`, 'Any news?');
      if (others % 2) actions.addArtifact(run, `coverage-${others}`, zipSync({}));
    }
  };
  // Ours is posted again in the middle, so that it is on no first page whichever end a list starts from.
  bury();
  dropDiscussion(story);
  await story.tick();
  leg().start();
  upload(await result());
  bury();

  dropLedgerRef(story);
  await story.tick();
  expect([story.pulls, charged()]).toEqual([['10 on main'], 1000]);
  dropLedgerRef(story);
  await story.tick();

  expect([charged(), story.ledger.paused]).toEqual([1000, undefined]);
  expect(admin.discussions().flatMap(({ body }, index) => (markerKey(body) ? index : []))).toEqual([250]);
  await story.expectAtRest();
});

it('Untrivial-ai/agent-orchestrator#1194: with 50 open pull requests, a rate limit mid-tick keeps calls bounded and repeats no write', async () => {
  const story = await begin({ autonomy: { risk_tolerance: 'low' } });
  const { faults, traffic, clock } = story.github;
  const pulls = Array.from({ length: 50 }, (_, index) =>
    offer(story, `change-${index}`, { labels: ['auto-merge', 'risk:high'] }),
  );
  let comments = 0;
  let limited = false;
  const limit = faults.add({
    match: ({ service, summary }) =>
      service !== 'git' && (limited ||= /^POST .*comments$/.test(summary) && ++comments > 20),
    times: Infinity,
    effect: 'rate-limit',
  });

  await expect(story.tick()).rejects.toThrow('rate limit');
  expect(limit.hits).toBe(1);
  limit.remove();
  clock.advance(HOUR);
  await story.tick();

  const made = traffic.log
    .filter(({ write, service, status = 0 }) => write && service === 'rest' && status < 300)
    .map(({ summary }) => summary);
  expect(made).toEqual([...new Set(made)]);
  expect(pulls.map((pull) => story.comments(pull).length)).toEqual(Array(50).fill(1));
  // Each refusal is looked for and posted once. Nobody asks who pushed to what cannot merge.
  expect(traffic.counts.requests).toBeLessThan(2 * 20 + 2 * 50);
  await story.expectAtRest();
  expect(traffic.counts.requests).toBeLessThan(20);
});

it('renovatebot/renovate#15850: with 500 Traces and a 1 MB log, bodies fit and keep their markers and state', async () => {
  const features = [2, 3, 4, 5, 6].map((number, index) => ({
    number,
    traces: Array.from({ length: 100 }, (_, nth) => 10 + 100 * index + nth),
  }));
  const story = await Story.begin({ features, engine: { max_attempts: 1, max_parallel: 2, hold_tokens: 1000 } });
  const { writer, traffic } = story.github;
  const flood = `for (let line = 0; line < 20_000; line++) console.log('Error: ${'é'.repeat(21)}');`;
  story.script(10, `build; echo "${flood}" >> test/t10.test.mjs; node test/all.mjs`);
  story.script(110, `build; echo "${flood} process.exitCode = 1;" >> test/t110.test.mjs`);
  await story.tick();
  await story.work();
  await story.tick();

  const [{ body: dashboard, comments: history }] = writer.discussions();
  const bodies = [dashboard, ...history, ...story.comments(), story.pull(10).body ?? ''];
  expect(story.waits).toContain('the tests fail');
  expect(Math.max(...bodies.map((body) => Buffer.byteLength(body)))).toBeLessThan(65_536);
  expect(traffic.log.filter(({ status }) => status === 422)).toEqual([]);
  expect([dashboard, ...story.comments()].map(markerKey)).toEqual(expect.arrayContaining(['dashboard', 'plan']));
  const { spend, holds, items, epics } = story.ledger;
  expect(parseLedger(findLedgerBlock(dashboard)!, 'the Discussion')).toMatchObject({ spend, holds, items, epics });
  await story.expectAtRest();
});
