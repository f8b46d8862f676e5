import { expect, it } from 'vitest';
import { DAY } from '../github/model/clock.js';
import { apart } from './epics.js';
import { Story } from './story.js';

const spent = (story: Story) => Object.values(story.ledger.spend).map(({ tokens }) => tokens);

it('records a hold before work starts, and charges an agent that is not metered all of it', async () => {
  const story = await Story.begin({ features: apart(1), engine: { hold_tokens: 1000 } });
  await story.tick();
  expect(Object.values(story.ledger.holds)).toMatchObject([{ issue: 10, tokens: 1000, owner: { host: 'cli' } }]);
  expect(story.github.writer.discussions()[0]?.body).toContain(story.orders[0]?.hold.id);
  await story.expectAtRest();

  await story.run();
  expect(spent(story)).toEqual([1000]);
  expect(story.github.writer.discussions()[0]?.comments.join()).toContain('=== USAGE REPORT ===\ntokens: 1000\n');
  await story.expectDelivered();
});

it('stops at the daily cap, and goes on the next day', async () => {
  const autonomy = { token_budget: { daily: 2500, per_cycle: 1000 } };
  const story = await Story.begin({ features: apart(3), autonomy, engine: { hold_tokens: 1000 } });
  await story.tick();
  expect(story.inFlight).toEqual(['build 10']);
  await story.run();
  expect(story.waits).toContain('#12 waits: its hold of 1,000 tokens would pass the budget of 2,500 tokens a day');
  await story.expectAtRest();

  story.github.clock.advance(DAY);
  await story.run();
  expect(spent(story)).toEqual([2000, 1000]);
  await story.expectDelivered();
});

it('lets `warn` lift the token caps, but never the dollar ceiling', async () => {
  const autonomy = { token_budget: { daily: 1, per_cycle: 1, action: 'warn' }, cost_ceiling_usd: 1.3 };
  const story = await Story.begin({ features: apart(3), autonomy, engine: { hold_tokens: 300_000 } });
  await story.tick();
  expect(story.inFlight).toEqual(['build 10', 'build 11']);
  expect(story.waits).toContain('$1.30 a day');
  await story.expectAtRest();
});

it('keeps work in flight within `max_parallel`', async () => {
  const story = await Story.begin({ features: apart(3), engine: { max_parallel: 2 } });
  await story.tick();
  expect(story.inFlight).toEqual(['build 10', 'build 11']);
  await story.expectAtRest();
});

it.each([
  ['claims success and changes nothing', 'echo All done.', 'the agent changed nothing, and said: All done.'],
  ['fails', 'echo No key >&2; exit 3', 'exited with 3 before it finished: No key'],
  ['breaks the tests', "build; echo 'export const shared = 0;' > src/shared.mjs", 'the tests fail'],
  ['passes only thanks to an ignored file', 'build; echo src/t10.mjs > .gitignore', 'the tests fail'],
])('parks a Trace at its cap when the agent %s, until a writer says retry', async (_, script, reason) => {
  const story = await Story.begin({ features: apart(1), engine: { max_attempts: 2 } });
  story.script(10, script);
  await story.run();
  expect(story.ledger.items[10]?.attempts).toBe(2);
  expect(story.pulls).toEqual([]);
  expect(story.github.writer.labels(10)).not.toContain('verified');
  expect(story.waits).toContain(reason);
  await story.expectAtRest();

  story.script(10, 'git checkout -q HEAD -- src/shared.mjs; rm -f .gitignore; build');
  story.github.writer.comment(10, '/plate retry');
  await story.run();
  await story.expectDelivered();
});
