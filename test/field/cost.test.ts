import { expect, it } from 'vitest';
import { tick } from '../../src/tick/tick.js';
import { HOUR } from '../github/model/clock.js';
import { apart, EPIC } from '../scenarios/epics.js';
import { withProcedures } from '../scenarios/procedures/chores.js';
import { Story } from '../scenarios/story.js';

it("anthropics/claude-code-action#1445: our own comments and another bot's, replayed 50 times, start no agent", async () => {
  const story = await Story.begin({ features: apart(1), engine: { max_attempts: 1 } });
  const { github } = story;
  story.script(10, 'exit 3');
  await story.run();
  // From a writer, either command would start the agent again.
  const texts = [...story.comments(), '/plate retry #10', '/plate go\n/plate retry #10'];
  const bots = [github.as(github.tokens.app), github.as(github.tokens.actions)];

  github.traffic.reset();
  for (let event = 0; event < 50; event++) {
    for (const bot of bots) bot.comment(EPIC, texts[event % texts.length]!);
    await story.tick();
  }

  expect([story.agentRuns, story.inFlight, github.traffic.writes]).toEqual([['build 10'], [], []]);
  github.writer.comment(EPIC, '/plate retry #10');
  await story.tick();
  expect(story.inFlight).toHaveLength(1);
});

it('digitaldrywood/detent#1926: a Trace that fails in a new way at each tick for three days parks at its lifetime cap', async () => {
  const story = await Story.begin({ features: apart(1), engine: { hold_tokens: 1000 } });
  story.script(10, 'echo "Error $(wc -l < "$folder/runs")" >&2; exit 3');
  for (let hour = 0; hour < 72; hour += 3) {
    await story.tick();
    await story.work();
    story.github.clock.advance(3 * HOUR);
  }

  const cap = story.last.snapshot.config.engine.max_attempts;
  expect(story.agentRuns).toHaveLength(cap);
  expect(story.ledger.items[10]).toMatchObject({ attempts: cap, tokens: cap * 1000 });
  expect(story.waits).toMatch(new RegExp(`Error +${cap}`));
  await story.expectAtRest();
});

it('use-agent-os/agent-os#823: with 100,000 tokens left, two overlapping ticks start one of five Traces at 60,000', async () => {
  const autonomy = { token_budget: { daily: 100_000, per_cycle: 500_000 } };
  const story = await Story.begin({ features: apart(5), autonomy, engine: { hold_tokens: 60_000 } });
  const patient = () => ({
    ...story.connect(),
    sleep: (ms: number) => new Promise<void>((wake) => setTimeout(wake, ms)),
  });

  const ticks = await Promise.all([patient(), patient()].map((world) => tick(world, { reach: 'admit' })));

  expect(ticks.flatMap(({ orders }) => orders)).toHaveLength(1);
  expect(story.comments().filter((body) => body.includes('Plan for'))).toHaveLength(1);
  expect(story.github.writer.discussions()).toHaveLength(1);
  await story.expectAtRest();
});

it('actions/runner#4468: a nightly procedure runs once when one tick is skipped and the next comes after midnight', async () => {
  const story = await withProcedures([{ id: 'nightly', cadence: 'nightly', steps: [{ tool: 'plate_health' }] }]);
  const runsAt = async (time: string) => {
    story.github.clock.set(`2031-03-${time}:00Z`);
    return (await story.tick()).runs.length;
  };
  // The tick of the 4th at 22:00 never comes, and that of the 5th is over four hours late.
  const runs = [await runsAt('03T22:00'), await runsAt('06T02:20'), await runsAt('06T02:25'), await runsAt('06T22:00')];
  expect(runs).toEqual([1, 1, 0, 0]);
  expect(await runsAt('07T22:00')).toBe(1);
});
