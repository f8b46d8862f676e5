import { expect, it } from 'vitest';
import { written } from '../properties/random-epics.js';
import type { TimedFeature } from './epic-time/epics.js';
import { Modelled } from './epic-time/modelled.js';
import { baselineOf, limitOf } from './epic-time/paper.js';
import { play } from './epic-time/play.js';

/** Each of its Traces has a file of its own. */
function feature(number: number, area: number, minutes: number[], blockedBy: number[] = []): TimedFeature {
  const traces = minutes.map((time, index) => {
    const files = [`src/area${area}/file${index}.mjs`];
    return { number: 10 * number + index, areas: files, files, buildsOn: [], minutes: time, reaim: 0 };
  });
  return { number, area, areas: [`src/area${area}/`], blockedBy, traces };
}

it('agrees with a schedule worked out on paper', async () => {
  const features = [feature(2, 0, [10, 20, 5])];
  const epic = written(features);
  // The Skeleton, its tests and CI; the slower sibling and its tests; the other's tests on top; CI twice.
  expect(limitOf(features, epic, [2])).toBe(10 + 1 + 4 + (20 + 1) + 1 + 4 + 4);
  // To that it adds the first tick, three jobs for each of three work items, and two for each of three runs of CI.
  expect(baselineOf(features, epic)).toBeCloseTo(45 + (1 + 9 + 6) / 3);
  // One work item fewer, but the native stack's rebase runs CI on the top pull request again.
  const { minutes, jobs } = await new Modelled(features, epic, {}).run();
  expect(jobs.opening).toBe(9);
  expect(minutes).toBeCloseTo(45 + 4 + (1 + 6 + 8) / 3, 0);
});

it('gives shared files first to the Feature that another waits for', async () => {
  const features = [feature(2, 0, [10]), feature(3, 0, [10]), feature(4, 1, [30], [3])];
  const model = new Modelled(features, written(features), {});
  await model.run();
  expect(model.landed).toEqual([3, 2, 4]);
});

it('brings each of several finished Features up to date once, in its turn', async () => {
  const features = [2, 3, 4, 5].map((number) => feature(number, number, [16 - number]));
  const { jobs } = await new Modelled(features, written(features), {}).run();
  // The first to finish needs no update. Each of the others has one test run, of three jobs.
  expect(jobs.restacking).toBe(9);
});

it('has the same outcome whether or not decideNext is shown the Features that stand still', async () => {
  const shape = { features: 6 };
  expect(await play(4, shape)).toEqual(await play(4, { ...shape, unabridged: true }));
});

it('gives the next turn at the target to the Feature whose files another waits for', async () => {
  const features = [feature(2, 0, [10]), feature(3, 1, [11]), feature(4, 2, [11]), feature(5, 2, [10])];
  const model = new Modelled(features, written(features), {});
  await model.run();
  expect(model.landed).toEqual([2, 4, 3, 5]);
});
