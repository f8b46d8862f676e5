import { expect, it } from 'vitest';
import { startWork } from '../../src/app/cycle.js';
import type { World } from '../../src/app/connect.js';
import type { Order } from '../../src/core/work/order.js';
import { tick } from '../../src/tick/tick.js';
import { DAY, HOUR } from '../github/model/clock.js';
import { startModel } from '../model/server.js';
import { withProcedures } from './procedures/chores.js';

const DAYS = 30;
const CAPS = { tokens: 24_000, usd: 0.05 };
/** A Monday, when the daily and the weekly slots both begin. */
const START = Date.parse('2031-03-03T00:00:00Z');
const PERIODS = { daily: DAY, weekly: 7 * DAY };

/**
 * The runs of each day in turn, by hour. A `twin` runs on two machines at once; a `slow` run's work starts after
 * midnight; a `cut` run ends before its second tick. Some days have none.
 */
const PLANS: [hour: number, how?: 'twin' | 'slow' | 'cut'][][] = [
  [[0.3]],
  [[23.8, 'slow']],
  [],
  [[5, 'twin']],
  [[2, 'cut'], [9]],
  [],
  [],
  [[17, 'twin']],
];

/** The agent asks the model until the meter stops it on every third run, and twice otherwise. */
const AGENT = `ask() { curl -sf -o /dev/null "$PLATE_MODEL_URL/v1/chat/completions" -H "authorization: Bearer $PLATE_MODEL_KEY" \\
  -d '{"model":"local","messages":[{"role":"user","content":"Hi"}]}'; }
if [ $(($(wc -l < "$folder/runs") % 3)) = 0 ]; then while ask; do :; done; exit 1; fi
ask; ask; echo Done.`;

const chore = (id: string, cadence: string) => ({
  id,
  cadence,
  risk_level: 'low',
  steps: [{ tool: 'agent', args: { prompt: id } }],
});

it(
  'keeps to the caps, and runs no slot twice, through 30 days of late, dropped and overlapping runs',
  { timeout: 300_000 },
  async ({ onTestFinished }) => {
    const model = await startModel(() => ({ say: 'Go on.', tokens: { output: 2000 } }));
    onTestFinished(model.close);
    const story = await withProcedures([chore('daily', '0 0 * * *'), chore('weekly', '0 0 * * 1')], {
      autonomy: { token_budget: { daily: CAPS.tokens, per_cycle: 40_000 }, cost_ceiling_usd: CAPS.usd },
      engine: { provider_url: model.url, prices: { local: { input: 2, output: 2 } } },
    });
    story.script(0, AGENT);
    const { clock, writer } = story.github;
    const machines = [story.connect(), story.connect()].map((world): World => {
      world.kit.key = model.key;
      return { ...world, sleep: (ms) => new Promise((wake) => setTimeout(wake, Math.min(ms, 200))) };
    });
    const today = () => Math.floor((clock.now() - START) / DAY);
    /** The model's own count, by the day on which the work was admitted. */
    const used = Array<number>(DAYS + 1).fill(0);
    /** Each run's marker, with the time at which the run began. */
    const runs: { id: keyof typeof PERIODS; began: number }[] = [];

    async function look(world: World, reach: 'admit' | 'deliver'): Promise<Order[]> {
      const { orders } = await tick(world, { reach });
      for (const { hold } of orders) await world.folders.start(hold.id);
      return orders;
    }
    function readMarkers(): void {
      const comments = writer.discussions()[0].comments.filter((body) => body.startsWith('<!-- PLATE-PROCEDURE-RUN:'));
      for (const body of comments.slice(runs.length)) {
        const [, id, hours, minutes] = /RUN:(\w+)[^]*duration: (\d+):(\d+)/.exec(body)!;
        runs.push({ id: id as 'daily', began: clock.now() - (Number(hours) + Number(minutes) / 60) * HOUR });
      }
    }

    for (let day = 0; day < DAYS; day++)
      for (const [hour, how] of PLANS[day % PLANS.length]) {
        clock.set(START + day * DAY + hour * HOUR);
        const worlds = how === 'twin' ? machines : [machines[day % 2]];
        const admitted = await Promise.all(worlds.map((world) => look(world, 'admit')));
        readMarkers();
        if (how === 'slow') clock.advance(HOUR / 2);
        for (const [index, world] of worlds.entries()) {
          const before = model.tokens();
          for (const order of admitted[index])
            await (
              await startWork(world, order, new AbortController().signal)
            ).finished;
          used[day] += model.tokens() - before;
          if (how !== 'cut' && admitted[index].length > 0) await look(world, 'deliver');
          readMarkers();
        }
      }

    const slots = runs.map(({ id, began }) => `${id} ${Math.floor((began - START) / PERIODS[id])}`);
    console.log(today(), used, slots, story.agentRuns.length, story.ledger.spend, story.log.join('\n'));
    expect(Math.max(...used)).toBeLessThanOrEqual(Math.min(CAPS.tokens, CAPS.usd / 2e-6));
    expect(slots).toEqual([...new Set(slots)]);
    // The caps were in reach, and neither procedure starved.
    expect(Math.max(...used)).toBeGreaterThan(0.7 * CAPS.tokens);
    expect(slots.filter((slot) => slot.startsWith('daily')).length).toBeGreaterThanOrEqual(10);
    expect(slots.filter((slot) => slot.startsWith('weekly')).length).toBeGreaterThanOrEqual(4);
    // A run is its first try and at most one more.
    expect(story.agentRuns.length).toBeLessThanOrEqual(slots.length + Math.ceil(story.agentRuns.length / 3) + 2);
  },
);
