import { expect, it } from 'vitest';
import { health } from '../../src/app/health.js';
import { status } from '../../src/app/requests.js';
import { type Created, withOneMore } from '../../src/core/ledger/pace.js';
import { after, HOUR, MINUTE } from '../../src/core/time.js';
import { readRepository } from '../../src/github/repository.js';
import { readRules } from '../../src/github/rules.js';
import { LedgerRef } from '../../src/store/ledger-ref.js';
import { addHistory } from '../bench/requests-idle.js';
import { EPIC } from './epics.js';
import { Story } from './story.js';

async function requestsAtRest(story: Story) {
  await story.expectAtRest();
  return story.github.traffic.log.map(({ service }) => service).sort();
}

it('makes three requests while an Epic awaits review, however much has happened since it was filed', async () => {
  const story = await Story.begin({
    features: [
      { number: 2, traces: [4] },
      { number: 3, traces: [5, 6], blockedBy: [2] },
    ],
  });
  const { writer } = story.github;
  story.github.protect({ requiredReviews: 1 });
  await story.run();
  expect(story.waits).toMatch(/#4 waits.*(review|approv)/);
  expect(await requestsAtRest(story)).toEqual(['graphql', 'graphql', 'rest']);

  addHistory(story.github, 365, 110, 110);
  writer.createIssue({ title: 'An afterthought', parent: 3 });
  story.github.clock.advance(HOUR);
  writer.comment(EPIC, '/plate plan');
  const { snapshot } = await story.tick();
  expect(snapshot.epics[0]?.features[1]?.children).toHaveLength(3);
  expect(await requestsAtRest(story)).toEqual(['graphql', 'graphql', 'rest']);
});

it('repeats a read that met a server error, but not one that was refused', async () => {
  const { github, world } = await Story.begin({ features: [], approved: false });
  for (const [status, outcome, requests] of [
    [502, 'found', 2],
    [404, 404, 1],
  ] as const) {
    github.traffic.reset();
    github.faults.add({ match: 'GET', effect: { status } });
    const read = world.github.rest.repos.get(world.github.here);
    expect([
      await read.then(
        () => 'found',
        (error) => error.status,
      ),
      github.traffic.counts.requests,
    ]).toEqual([outcome, requests]);
  }
});

it('reads the same rules through REST when GraphQL does not show them all', async () => {
  const { github, world } = await Story.begin({ features: [], approved: false });
  const read = async () => {
    github.traffic.reset();
    return [await readRules(world.github, await readRepository(world.github)), github.traffic.counts.rest > 0];
  };
  github.protect({ requiredReviews: 2, dismissStaleReviews: true, mergeMethods: ['merge', 'rebase'] });
  github.protect({ requiredChecks: ['build'], linearHistory: true });
  const rules = { approvals: 2, dismissStale: true, checks: ['build'], signatures: false, mergeMethod: 'rebase' };
  expect(await read()).toEqual([rules, false]);
  for (let count = 0; count < 50; count++) github.protect();
  expect(await read()).toEqual([rules, true]);
});

/** As if earlier ticks had created so much, so long ago. */
async function haveCreated({ world, github, ledger }: Story, count: number, ago: number) {
  const at = after(world.now(), -ago);
  const created = Array.from({ length: count }).reduce<Created>((all) => withOneMore(all, at), {});
  const ref = new LedgerRef(world.mirror, world.owner, world.now, ledger, github.writer.sha('refs/plate/ledger')!);
  ref.record({ kind: 'ledger', set: { created } });
  await ref.release();
}

it("waits out the minute's limit on creating content, and hands the hour's to the next run", async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [4], delivery: 'trunk' }] });
  await story.tick();
  await story.work();
  await haveCreated(story, 60, 0);
  await story.tick();
  expect(story.log.join('\n')).toMatch(/Resting for \d+ seconds[^]*Opened the pull request/);

  story.ci();
  await haveCreated(story, 400, 52 * MINUTE);
  story.world = story.connect(story.github.tokens.app, { GITHUB_RUN_ID: '1' });
  for (let runs = 0; runs < 2; runs++) {
    expect(await story.tick()).toMatchObject({ did: [], again: true });
    expect(story.waits).toContain('rests until');
  }
  await story.run();
  await story.expectDelivered();
});

it('reads an Epic once for both the checks and the status of a health report', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [4] }] });
  await story.tick();
  const { traffic } = story.github;
  const readings = async (report: (world: typeof story.world) => Promise<object>) => {
    traffic.reset();
    const result = await report(story.world);
    return [result, traffic.log.filter(({ body }) => JSON.stringify(body ?? '').includes('subIssues')).length] as const;
  };
  const [{ next }, count] = await readings(status);
  expect(count).toBeGreaterThan(0);
  expect(await readings(health)).toMatchObject([{ autonomy: { next } }, count]);
  expect(traffic.writes).toEqual([]);
});
