import { committedToday } from '../core/budget/budget.js';
import { type Day, daysTo, outcomesTo, scoreOf, trendOf } from '../core/budget/score.js';
import { NO_USAGE, total } from '../core/ledger/ledger.js';
import { standingTolerance } from '../core/risk/tolerance.js';
import type { Snapshot } from '../core/snapshot.js';
import { count, dollars } from '../core/text.js';
import { after, dayOf } from '../core/time.js';
import { fenced, paragraphs, table } from './fit.js';

const CHART_DAYS = 14;
const BARS = '▁▂▃▄▅▆▇█';

/** The last day on which anything was spent, held or counted. Unlike today's date, it changes only with the ledger. */
export function lastActiveDay({ ledger }: Snapshot): string | undefined {
  const held = Object.values(ledger.holds).map(({ at }) => dayOf(at));
  return [...trendOf(ledger, 1).map(({ day }) => day), ...held].sort().at(-1);
}

function scoreCell(score: number, trend: readonly Day[]): string {
  const [first] = trend;
  if (!first || trend.length < 2) return `**${score}** of 100`;
  const spark = trend.map((day) => BARS.charAt(Math.min(7, Math.floor(day.score / 12.5)))).join('');
  const change = score - first.score;
  const words = change === 0 ? 'level' : `${change > 0 ? 'up' : 'down'} ${Math.abs(change)}`;
  return `**${score}** of 100, ${words} since ${first.day}<br>${spark}`;
}

/** The tolerance, the budget and the score, as they stood on a day. */
export function gauges(snapshot: Snapshot, day: string | undefined): string {
  const { ledger, config } = snapshot;
  const { token_budget: budget, cost_ceiling_usd: ceiling } = config.autonomy;
  const used = day ? committedToday(ledger, after(day)) : NO_USAGE;
  const held = total(Object.values(ledger.holds));
  const money = ceiling === null ? '' : `<br>**${dollars(Math.max(0, ceiling - used.usd))}** of ${dollars(ceiling)}`;
  const tokens = count(Math.max(0, budget.daily - used.tokens), 'token').split(' ')[0] ?? '';
  const outcomes = day ? outcomesTo(ledger, day) : {};
  const { cycles = 0, merged = 0, gapsClosed = 0 } = outcomes;
  const record = `In 30 days: ${count(cycles, 'cycle')} run, ${count(merged, 'pull request')} auto-merged, ${count(gapsClosed, 'gap')} closed.`;
  const holds = held.tokens > 0 ? ` Work under way holds ${count(held.tokens, 'token')} (${dollars(held.usd)}).` : '';
  return paragraphs(
    table(
      ['Tolerance', day ? `Budget left on ${day}` : 'Budget left', 'Autopilot score'],
      [
        [
          `\`${standingTolerance(snapshot)}\``,
          `**${tokens}** of ${count(budget.daily, 'token')}${money}`,
          scoreCell(scoreOf(outcomes), trendOf(ledger)),
        ],
      ],
    ),
    `${record}\nThe budget is whole again at 00:00 UTC.${holds}`,
  );
}

/** Two weeks' tokens against the daily cap. A cap far above them would flatten their line, so it is then only named. */
export function burnChart({ ledger, config }: Snapshot): string | undefined {
  const last = trendOf(ledger, 1)[0]?.day;
  const days = (last ? daysTo(last, CHART_DAYS) : []).map((day) => ({ day, tokens: ledger.spend[day]?.tokens ?? 0 }));
  const { daily } = config.autonomy.token_budget;
  const most = Math.max(0, ...days.map(({ tokens }) => tokens));
  if (most === 0) return undefined;
  const showsCap = daily <= 10 * most;
  const top = Math.max(most, showsCap ? daily : 0) * 1.1;
  const [unit, name] = top >= 2e6 ? [1e6, 'Millions'] : [1e3, 'Thousands'];
  const scaled = (tokens: number): string => String(Number((tokens / unit).toFixed(3)));
  const settings = {
    xyChart: { width: 800, height: 250, titleFontSize: 15, yAxis: { labelFontSize: 11 } },
    themeVariables: { xyChart: { plotColorPalette: '#388bfd, #e5534b', backgroundColor: 'transparent' } },
  };
  const lines = [
    `%%{init: ${JSON.stringify(settings)}}%%`,
    'xychart-beta',
    `  title "${name} of tokens spent each day${showsCap ? ', and the budget' : ''}"`,
    `  x-axis [${days.map(({ day }) => `"${day.slice(5)}"`).join(', ')}]`,
    `  y-axis 0 --> ${scaled(Math.max(top, 1000))}`,
    // Mermaid draws a bar from below the axis's zero, so a day with no spend would seem to have some.
    `  line [${days.map(({ tokens }) => scaled(tokens)).join(', ')}]`,
    ...(showsCap ? [`  line [${days.map(() => scaled(daily)).join(', ')}]`] : []),
  ];
  return fenced(lines.join('\n'), 'mermaid');
}
