import { expect, it } from 'vitest';
import { Story } from '../story.js';

it("labels a Trace's pull request with what its diff shows, and says once why it waits", async () => {
  const story = await Story.begin({
    features: [{ number: 2, traces: [{ number: 10, labels: ['risk:low'] }], delivery: 'trunk' }],
  });
  story.script(10, 'build; mkdir migrations; echo "drop table carts;" > migrations/1.sql');
  await story.run();
  const { number } = story.pull(10);
  expect([story.pulls, story.github.writer.labels(number)]).toEqual([['10 on main'], ['risk:high']]);
  expect(story.comments(number)).toEqual([expect.stringContaining('database migrations (`migrations/1.sql`)')]);
  await story.expectAtRest();
});

it('delivers at `low` a Feature that is large only as the sum of its Traces', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10, 11] }], autonomy: { risk_tolerance: 'low' } });
  for (const trace of [10, 11]) story.script(trace, `build; seq 700 > src/table${trace}.txt`);
  await story.run();
  await story.expectDelivered();
});
