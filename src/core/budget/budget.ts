import type { Config } from '../config/config.js';
import { type Ledger, NO_USAGE, total, type Usage } from '../ledger/ledger.js';
import { count, dollars } from '../text.js';
import { dayOf, type Instant } from '../time.js';

const USUAL_HOLD_TOKENS = 300_000;
/** PLATE's flat rate, for an agent whose price is unknown. */
const USD_PER_TOKEN = 0.002 / 1000;

/** What one agent run sets aside. */
export function holdSize({ autonomy, engine }: Config): Usage {
  const { daily, per_cycle: perCycle } = autonomy.token_budget;
  const share = Math.floor(Math.min(perCycle / engine.max_parallel, daily, USUAL_HOLD_TOKENS));
  const tokens = engine.hold_tokens ?? Math.max(1, share);
  return total([{ tokens, usd: tokens * USD_PER_TOKEN }]);
}

/** Settled spend and open holds that count on the day of `now`. */
export function committedToday(ledger: Ledger, now: Instant): Usage {
  const holds = Object.values(ledger.holds).filter((hold) => dayOf(hold.at) === dayOf(now));
  return total([ledger.spend[dayOf(now)] ?? NO_USAGE, ...holds]);
}

export interface Breach {
  key: string;
  cap: string;
  /** Whether the hold is larger than the cap itself, so that waiting cannot help. */
  forGood: boolean;
  /** Whether `action: warn` lets it pass. */
  lifted: boolean;
}

/** The caps that one more hold would pass. */
export function breaches({ autonomy }: Config, ledger: Ledger, now: Instant, hold: Usage): Breach[] {
  const { daily, per_cycle: perCycle, action } = autonomy.token_budget;
  const today = total([committedToday(ledger, now), hold]);
  const open = total([...Object.values(ledger.holds), hold]);
  const ceiling = autonomy.cost_ceiling_usd ?? Infinity;
  const lifted = action === 'warn';
  const caps: (Breach | false)[] = [
    today.usd > ceiling && {
      key: 'cost_ceiling_usd',
      cap: `${dollars(ceiling)} a day`,
      forGood: hold.usd > ceiling,
      lifted: false,
    },
    today.tokens > daily && {
      key: 'token_budget.daily',
      cap: `${count(daily, 'token')} a day`,
      forGood: hold.tokens > daily,
      lifted,
    },
    open.tokens > perCycle && {
      key: 'token_budget.per_cycle',
      cap: `${count(perCycle, 'token')} at once`,
      forGood: hold.tokens > perCycle,
      lifted,
    },
  ];
  return caps.filter((cap) => cap !== false);
}
