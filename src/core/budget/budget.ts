import type { Config } from '../config/config.js';
import { type Ledger, NO_USAGE, total, type Usage } from '../ledger/ledger.js';
import { count, dollars } from '../text.js';
import { dayOf, type Instant } from '../time.js';

export const USUAL_HOLD_TOKENS = 300_000;
/** PLATE's flat rate, for an agent that has no provider behind the meter and so is charged its hold. */
const FLAT_USD_PER_TOKEN = 2 / 1e6;
/** A coding model's usual mix of input and output, with room for the worst case of the last request. */
const MODEL_USD_PER_TOKEN = 10 / 1e6;
/** Less than this would stop a model within a few requests, so fewer items run at once instead. */
const LEAST_USEFUL_USD = 1;

/** A first request reserves its bytes and about 3,000 tokens more, and a CLI's own prompt and tools are most of it. */
const LEAST_REQUEST = { cli: 20_000, command: 3_100 };
const USEFUL_REQUESTS = 5;

/** Whether the agent has a provider behind the meter. One that has none is charged its hold. */
export function isMetered({ engine }: Config): boolean {
  return typeof engine.agent === 'string' || engine.provider_url !== undefined;
}

/** No request of this agent's fits in fewer tokens. */
export function leastTokens(config: Config): number {
  return isMetered(config) ? LEAST_REQUEST[typeof config.engine.agent === 'string' ? 'cli' : 'command'] : 1;
}

/** The largest hold that the token caps allow. Where `warn` lifts them, holds must still stop growing. */
export function mostTokens({ autonomy }: Config): number {
  const { daily, per_cycle: perCycle, action } = autonomy.token_budget;
  return Math.floor(Math.max(Math.min(daily, perCycle), action === 'warn' ? 10 * USUAL_HOLD_TOKENS : 0));
}

/** The dollars that go with a hold of some tokens. */
export function dollarsFor(config: Config, tokens: number): number {
  const { autonomy, engine } = config;
  if (engine.hold_usd !== undefined) return engine.hold_usd;
  if (!isMetered(config)) return tokens * FLAT_USD_PER_TOKEN;
  // Under a ceiling of nothing, the hold must be refused, not made empty.
  const ceiling = autonomy.cost_ceiling_usd || Infinity;
  const share = Math.max(ceiling / engine.max_parallel, Math.min(ceiling, LEAST_USEFUL_USD));
  return Math.min(Math.max(tokens * MODEL_USD_PER_TOKEN, LEAST_USEFUL_USD), share);
}

/** Whether the meter must keep to a hold's dollars. With no ceiling they are only counted. */
export function dollarsBind({ autonomy, engine }: Config): boolean {
  return autonomy.cost_ceiling_usd !== null || engine.hold_usd !== undefined;
}

/** What one agent run sets aside before there is any history. It depends on the settings alone. */
export function holdSize(config: Config): Usage {
  const { autonomy, engine } = config;
  const { daily, per_cycle: perCycle } = autonomy.token_budget;
  const share = Math.floor(Math.min(perCycle / engine.max_parallel, daily, USUAL_HOLD_TOKENS));
  // Rather than starve every item, fewer run at once.
  const useful = isMetered(config) ? Math.min(USEFUL_REQUESTS * leastTokens(config), mostTokens(config)) : 0;
  const tokens = engine.hold_tokens ?? Math.max(1, share, useful);
  return total([{ tokens, usd: dollarsFor(config, tokens) }]);
}

/** Settled spend and open holds that count on the day of `now`. */
export function committedToday(ledger: Ledger, now: Instant): Usage {
  const holds = Object.values(ledger.holds).filter((hold) => dayOf(hold.at) === dayOf(now));
  return total([ledger.spend[dayOf(now)] ?? NO_USAGE, ...holds]);
}

export interface Breach {
  /** The option that sets the cap, and the cap and the hold in words. */
  key: string;
  cap: string;
  held: string;
  /** The option that would make the hold smaller. */
  sizedBy: string;
  /** What makes room: the end of other work, a new day or month, or nothing, if the hold is larger than the cap. */
  clears: 'work' | 'day' | 'month' | 'never';
  /** Whether `action: warn` lets it pass. */
  lifted: boolean;
}

/** The caps that one more hold would pass. */
export function breaches({ autonomy }: Config, ledger: Ledger, now: Instant, hold: Usage): Breach[] {
  const { daily, per_cycle: perCycle, action } = autonomy.token_budget;
  const today = total([committedToday(ledger, now), hold]);
  const alone = total([ledger.spend[dayOf(now)] ?? NO_USAGE, hold]);
  const open = total([...Object.values(ledger.holds), hold]);
  const ceiling = autonomy.cost_ceiling_usd ?? Infinity;
  const clears = (unit: keyof Usage, cap: number): Breach['clears'] =>
    hold[unit] > cap ? 'never' : alone[unit] > cap ? 'day' : 'work';
  const tokens = { held: count(hold.tokens, 'token'), sizedBy: 'engine.hold_tokens', lifted: action === 'warn' };
  const caps: (Breach | false)[] = [
    today.usd > ceiling && {
      key: 'autonomy.cost_ceiling_usd',
      cap: `${dollars(ceiling)} a day`,
      held: dollars(hold.usd),
      sizedBy: 'engine.hold_usd',
      clears: clears('usd', ceiling),
      lifted: false,
    },
    today.tokens > daily && {
      ...tokens,
      key: 'autonomy.token_budget.daily',
      cap: `${count(daily, 'token')} a day`,
      clears: clears('tokens', daily),
    },
    open.tokens > perCycle && {
      ...tokens,
      key: 'autonomy.token_budget.per_cycle',
      cap: `${count(perCycle, 'token')} at once`,
      clears: hold.tokens > perCycle ? 'never' : 'work',
    },
  ];
  return caps.filter((cap) => cap !== false);
}
