import { expect, it } from 'vitest';
import { planOf } from '../../src/core/schedule/plan.js';
import { type Epic, unitsOf } from '../../src/core/spec/tree.js';
import { waitSentence } from '../../src/report/waits.js';
import { Story } from '../scenarios/story.js';
import { joinOrders, violations } from './invariants.js';
import { tracesIn } from './model-repository.js';
import { Model } from './model.js';
import { Random, randomEpic, type RandomFeature, written } from './random-epics.js';

/** `PROPERTY_EPICS=5000` looks further. */
const EPICS = Number(process.env.PROPERTY_EPICS ?? 200);

/** Runs an Epic to its end, finishing things in a random order. */
function play(features: RandomFeature[], epic: Epic, random: Random) {
  const model = new Model(epic);
  const wrong = new Set<string>();
  let widest = 0;
  for (let round = 0; round < 500; round++) {
    const waits = model.tick().map(waitSentence);
    const landed = tracesIn(model.repository.at('main').tree);
    const building = Object.values(model.ledger.holds).flatMap(({ kind, issue }) => (kind === 'build' ? issue : []));
    const progress = {
      building,
      hasJoined: (one: number) => model.joined.includes(one),
      hasLanded: (one: number) => landed.includes(one),
    };
    for (const violation of violations(features, progress)) wrong.add(violation);
    widest = Math.max(widest, building.length);
    const events = random.shuffle(model.events());
    for (const happen of events.slice(0, 1 + random.below(2))) happen();
    if (events.length > 0) continue;
    const open = unitsOf(model.epic).flatMap(({ number, state }) => (state === 'open' ? number : []));
    const branches = [...model.repository.heads.keys()];
    return {
      widest,
      end: { wrong: [...wrong], waits, open, branches, landed, orders: joinOrders(features, model.joined) },
    };
  }
  throw new Error('The run never ended.');
}

it(`keeps the schedule's promises on ${EPICS} random Epics, whatever finishes first`, () => {
  let parallel = 0;
  for (let seed = 1; seed <= EPICS; seed++) {
    const features = randomEpic(seed);
    const epic = written(features);
    const plan = planOf(epic);
    expect(plan.findings, `seed ${seed}`).toEqual([]);
    // Each run must join in the plan's order, which is fixed before anything runs.
    const runs = (seed % 20 ? [1] : [1, 2, 3]).map((order) => play(features, epic, new Random(seed * 1000 + order)));
    for (const { end } of runs) {
      expect(end, `seed ${seed}`).toEqual({
        wrong: [],
        waits: [],
        open: [],
        branches: ['main'],
        landed: features.flatMap(({ traces }) => traces.map(({ number }) => number)).sort((a, b) => a - b),
        orders: plan.features.map(({ subPhases }) => subPhases.flat()),
      });
    }
    if (runs.some(({ widest }) => widest > 1)) parallel++;
  }
  // Building one Trace at a time would keep every promise above.
  expect(parallel).toBeGreaterThan(EPICS / 3);
}, 1_200_000);

it.each([3, 8])('keeps them with real git, workers and the local GitHub, on Epic %i', async (seed) => {
  const features = randomEpic(seed, { features: 2, traces: 4 }).sort((a, b) => a.number - b.number);
  const story = await Story.begin({ features });
  const random = new Random(seed);
  const joined = () => story.pulls.map((pull) => Number.parseInt(pull));
  for (let round = 0; round < 80 && story.github.writer.issue(1).state === 'open'; round++) {
    await story.tick();
    const files = story.github.writer.files();
    const building = story.orders.flatMap(({ hold }) => (hold.kind === 'build' ? hold.issue : []));
    const progress = {
      building,
      hasJoined: (one: number) => joined().includes(one),
      hasLanded: (one: number) => `src/t${one}.mjs` in files,
    };
    expect(violations(features, progress)).toEqual([]);
    if (story.orders.length > 0) await story.work(random.pick(story.orders).hold.issue);
    story.ci();
  }
  await story.expectDelivered();
  expect(joinOrders(features, joined())).toEqual(
    planOf(written(features)).features.map(({ subPhases }) => subPhases.flat()),
  );
});
