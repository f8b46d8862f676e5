import { expect, it } from 'vitest';
import { comeBack } from '../../src/app/come-back.js';
import { tick } from '../../src/tick/tick.js';
import { HOUR, MINUTE } from '../github/model/clock.js';
import { admitted } from './legs.js';

it.each(['rest', 'graphql'] as const)('starts the next run once the hourly %s limit is lifted', async (api) => {
  const { story, actions, run } = await admitted();
  const { clock, tokens, world: server } = story.github;
  const world = story.connect(tokens.app, { GITHUB_RUN_ID: String(run.id) });
  const fail = () =>
    tick(world, { reach: 'admit' }).then(
      () => undefined,
      (error: unknown) => error,
    );
  server.settings.rateLimits = { [api]: 6 };
  let error;
  for (let ticks = 0; ticks < 10 && !error; ticks++) error = await fail();
  expect(error).toMatchObject({ message: "GitHub's rate limit has been reached." });
  clock.advance(20 * MINUTE);
  const [began, queued] = [clock.now(), actions.queued().length];

  await comeBack(world, {}, error);

  expect(Math.round((clock.now() - began) / MINUTE)).toBe(40);
  expect(actions.queued()).toHaveLength(queued + 1);
});

it('waits for no other failure, in no run with inputs, and neither under a cap on minutes nor while stopped', async () => {
  const { story, run } = await admitted();
  const { clock, tokens, faults, traffic } = story.github;
  const world = story.connect(tokens.app, { GITHUB_RUN_ID: String(run.id) });
  faults.add({ match: 'query', effect: 'rate-limit' });
  const error = await tick(world, { reach: 'admit' }).catch((thrown: unknown) => thrown);
  const waits = async (...args: [object, unknown]) => {
    const began = clock.now();
    traffic.reset();
    await comeBack(world, ...args);
    return [clock.now() - began > HOUR / 2, traffic.writes.length];
  };
  expect(await waits({}, new Error('Something else'))).toEqual([false, 0]);
  expect(await waits({ epic: 1 }, error)).toEqual([false, 0]);
  for (const setting of [{ engine: { daily_minutes: 0 } }, { autonomy: { risk_tolerance: 'off' } }]) {
    story.configure(setting);
    expect(await waits({}, error)).toEqual([false, 0]);
  }
  story.configure({});
  expect(await waits({}, error)).toEqual([true, 1]);
});
