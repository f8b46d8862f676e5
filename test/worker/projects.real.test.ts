import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { nodeTest, pytest, vitest } from '../proof/samples.js';
import { confinedStory, writing } from './confined.js';

const MODULES = resolve('node_modules');
const JUNIT = 'reports/junit.xml';
const SAMPLES = Object.entries({ 'node:test': nodeTest, vitest, pytest }).flatMap(([runner, sample]) => [
  [`${runner} with JUnit`, sample(JUNIT)],
  [`${runner} without JUnit`, sample()],
]);

it.each(SAMPLES)('proves a Trace, confined, on %s, after sending back a test that cannot fail', async (_, sample) => {
  const { base, paths, price, priceTests, test, equal, command, junit } = sample;
  const work = (check) =>
    writing({ [paths.price]: price, [paths.priceTest]: priceTests(test('step 10 works', check)) });
  const agent = `if [ $PLATE_PASS = 1 ]; then ${work(equal(1, 1))}; else ${work(equal('price(100, 1)', 90))}; fi; ${command} || true`;
  // Stands for `npm ci`, with our own Vitest.
  const setup = `mkdir -p reports node_modules/.bin && ln -s '${MODULES}/vitest' node_modules/ && ln -s '${MODULES}/.bin/vitest' node_modules/.bin/`;
  const story = await confinedStory({
    engine: { agent: { command: agent }, setup, test: command, junit, readable: [MODULES] },
  });
  story.github.admin.commit('main', { ...base, 'test/all.mjs': null, 'test/shared.test.mjs': null });
  const before = Object.keys(story.github.writer.files());
  await story.run();

  const { body, merged_at } = story.pull(10);
  expect(body).toContain(`in \`${paths.priceTest}\` | passed | fails |`);
  expect(body).toContain('| build | 2 |');
  expect(merged_at).toBeTruthy();
  expect(Object.keys(story.github.writer.files()).sort()).toEqual([...before, paths.price, paths.priceTest].sort());
  await story.expectAtRest();
});
