import { expect, it } from 'vitest';
import { startWork } from '../../src/app/cycle.js';
import type { World } from '../../src/app/connect.js';
import type { Order } from '../../src/core/work/order.js';
import { tick } from '../../src/tick/tick.js';
import { present } from '../fixtures/present.js';
import { DAY, HOUR } from '../github/model/clock.js';
import { startModel } from '../model/server.js';
import { withProcedures } from './procedures/chores.js';

const DAYS = 30;
const CAPS = { tokens: 24_000, usd: 0.05 };
/** A Monday, when the daily and the weekly slots both begin. */
const START = Date.parse('2031-03-03T00:00:00Z');
const PERIODS: Record<string, number> = { daily: DAY, nightly: DAY, weekly: 7 * DAY };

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
    const story = await withProcedures(
      [chore('daily', '0 0 * * *'), chore('nightly', '0 0 * * *'), chore('weekly', '0 0 * * 1')],
      {
        autonomy: { token_budget: { daily: CAPS.tokens, per_cycle: 40_000 }, cost_ceiling_usd: CAPS.usd },
        engine: { provider_url: model.url, prices: { local: { input: 2, output: 2 } } },
      },
    );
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
    const runs: { id: string; began: number; ok: boolean }[] = [];

    async function look(world: World): Promise<Order[]> {
      const { orders } = await tick(world, { reach: 'admit' });
      for (const { hold } of orders) await world.folders.start(hold.id);
      return orders;
    }
    function readMarkers(): void {
      const comments = writer.discussions()[0].comments.filter((body) => body.startsWith('<!-- PLATE-PROCEDURE-RUN:'));
      for (const body of comments.slice(runs.length)) {
        const [, id, hours, minutes] = present(/RUN:(\w+)[^]*duration: (\d+):(\d+)/.exec(body));
        runs.push({
          id,
          began: clock.now() - (Number(hours) + Number(minutes) / 60) * HOUR,
          ok: body.includes('Ran the'),
        });
      }
    }
    /** Works and ticks until nothing more is admitted. */
    async function carryOut(world: World, orders: Order[], how?: string): Promise<void> {
      if (orders.length === 0) return;
      const [day, before] = [today(), model.tokens()];
      if (how === 'slow') clock.advance(HOUR / 2);
      for (const order of orders) await (await startWork(world, order, new AbortController().signal)).finished;
      used[day] += model.tokens() - before;
      if (how === 'cut') return;
      const next = await look(world);
      readMarkers();
      await carryOut(world, next);
    }

    for (let day = 0; day < DAYS; day++)
      for (const [hour, how] of PLANS[day % PLANS.length]) {
        clock.set(START + day * DAY + hour * HOUR);
        const worlds = how === 'twin' ? machines : [machines[day % 2]];
        const admitted = await Promise.all(worlds.map(look));
        readMarkers();
        for (const [index, world] of worlds.entries()) await carryOut(world, admitted[index], how);
      }

    const slots = runs.map(({ id, began }) => `${id} ${Math.floor((began - START) / PERIODS[id])}`);
    const answered = (name: string) => runs.filter(({ id, ok }) => ok && id === name).length;
    expect(Math.max(...used)).toBeLessThanOrEqual(Math.min(CAPS.tokens, CAPS.usd / 2e-6));
    expect(slots).toEqual([...new Set(slots)]);
    // The caps were in reach, and no procedure starved.
    expect(Math.max(...used)).toBeGreaterThan(0.7 * CAPS.tokens);
    expect(Math.min(answered('daily'), answered('nightly'))).toBeGreaterThanOrEqual(10);
    expect(answered('weekly')).toBeGreaterThanOrEqual(3);
    // By the agent's own log, it ran once for each marker, but for tries that ran out and runs that have not ended.
    expect(story.agentRuns.length).toBeLessThanOrEqual(slots.length + Math.ceil(story.agentRuns.length / 3) + 3);
  },
);
