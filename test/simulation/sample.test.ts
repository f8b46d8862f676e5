// A quick sample of what `npm run simulate` plays in full.
import { expect, it } from 'vitest';
import * as engine from './engine.js';
import { simulate } from './history.js';
import { killAt, playCalmly } from './kills.js';
import { ONE_TRACE } from './scene.js';

it.each([1, 2, 3, 4, 5, 6])('keeps the invariants in the history of seed %i', async (seed) => {
  const { violation, struck } = await simulate(engine, seed);
  expect(violation, `npm run simulate -- --seed ${seed}`).toBeUndefined();
  expect(Object.keys(struck)).not.toEqual([]);
});

it('merges the same tree when the tick is killed at every seventh write', async () => {
  const calm = await playCalmly(engine, ONE_TRACE);
  expect(calm.points).toBeGreaterThan(14);
  for (let point = 2; point <= calm.points; point += 7)
    expect((await killAt(engine, calm, point)).violation, `at write ${point}`).toBeUndefined();
});
