import { MINUTE } from '../github/model/clock.js';
import type { Row } from './row.js';
import { featuresOf, Shop } from './shop.js';

/** One Epic from `/plate go` to merged, under GITHUB_TOKEN's limits. The day's procedures run in its first tick. */
async function deliver(features: number, size: number, pause: number) {
  const shop = await Shop.open(featuresOf(features, size), { rateLimits: true });
  const { writer, traffic, faults, clock } = shop.github;
  /** When each request that may create something arrived. */
  const created: number[] = [];
  faults.add({
    times: Infinity,
    effect({ write, summary }) {
      if (write && /^(POST|mutation)/.test(summary)) created.push(clock.now());
      return undefined;
    },
  });
  try {
    await shop.play(pause);
    if (writer.issue(shop.stage.epic).state !== 'closed') throw new Error(shop.stage.log.slice(-30).join('\n'));
    const refused = traffic.log.filter(({ write, status }) => write && (status === 403 || status === 429)).length;
    return { ...traffic.counts, ticks: shop.ticks, traces: features * size, created, refused };
  } finally {
    await shop.stage.close();
  }
}

export async function measure(): Promise<Row[]> {
  const { rest, points, ticks, pushes, traces } = await deliver(2, 5, 20_000);
  // No time passes but the engine's own pauses, so it writes as fast as it ever could.
  const { created, refused } = await deliver(1, 8, 0);
  if (created.length <= 80) throw new Error('The Epic is too small to reach the limit.');
  const busiest = Math.max(...created.map((from) => created.filter((at) => at >= from && at < from + MINUTE).length));
  return [
    {
      measure: 'Requests per merged Trace',
      target: 'at most 25 REST and 25 points',
      measured: `${rest / traces} REST and ${points / traces} points, in ${ticks / traces} ticks with ${pushes / traces} pushes`,
      met: rest <= 25 * traces && points <= 25 * traces,
    },
    {
      measure: 'Content creation, when jobs take no time',
      target: 'within the limit of 80 a minute',
      measured: `${busiest} of ${created.length} requests in the busiest minute, ${refused} refused`,
      met: busiest <= 80 && refused === 0,
    },
  ];
}
