import type { Row } from './row.js';
import { featuresOf, Shop } from './shop.js';

const [FEATURES, SIZE] = [2, 5];

/** One Epic from `/plate go` to merged, with GITHUB_TOKEN's limits on. The day's procedures run in its first tick. */
export async function measure(): Promise<Row[]> {
  const shop = await Shop.open(featuresOf(FEATURES, SIZE), { rateLimits: true });
  try {
    // No time passes but the engine's own pauses, so it writes as fast as it ever could.
    await shop.play(0);
    const { writer, traffic } = shop.github;
    if (writer.issue(shop.stage.epic).state !== 'closed') throw new Error(shop.stage.log.slice(-30).join('\n'));
    const each = (total: number) => total / (FEATURES * SIZE);
    const { rest, points, pushes } = traffic.counts;
    const created = traffic.log.filter(({ write, summary }) => write && /^(POST|mutation)/.test(summary)).length;
    const refused = shop.stage.log.filter((line) => line.includes('rate limit')).length;
    return [
      {
        measure: 'Requests per merged Trace',
        target: 'at most 25 REST and 25 points',
        measured: `${each(rest)} REST and ${each(points)} points, in ${each(shop.ticks.length)} ticks with ${each(pushes)} pushes`,
        met: each(rest) <= 25 && each(points) <= 25,
      },
      {
        measure: 'Content creation, with jobs that take no time',
        target: 'within 80 a minute and 500 an hour',
        measured: `${refused} of ${created} requests refused`,
        met: refused === 0,
      },
    ];
  } finally {
    await shop.stage.close();
  }
}
