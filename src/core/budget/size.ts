import type { Config } from '../config/config.js';
import type { Want } from '../effects.js';
import type { Sizing } from '../ledger/history.js';
import { type Hold, type Ledger, NO_USAGE, total, type Usage } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import { dayOf } from '../time.js';
import { isAdvice } from '../work/advice.js';
import { dollarsBind, dollarsFor, holdSize, isMetered, leastTokens, mostTokens } from './budget.js';

export type Books = Pick<Snapshot, 'config' | 'ledger' | 'now'>;
export type Work = Pick<Want, 'kind' | 'issue' | 'errand'>;

/** Fewer finished items of a kind say too little about the next. */
const LEAST_SAMPLES = 3;
const HEADROOM = 1.5;
/**
 * The meter reserves a request's worst case, so the last part of a hold can never be spent. A low ceiling goes with a
 * cheap model, and most of it would be stranded if that part did not shrink with it.
 */
const UNSPENDABLE = { requests: 3, usd: 0.5, ofCeiling: 0.2 };

function each(amount: (unit: keyof Usage) => number): Usage {
  return total([{ tokens: Math.floor(amount('tokens')), usd: amount('usd') }]);
}

export function recordOf(ledger: Ledger, { issue, errand }: Work): (Sizing & { tokens: number }) | undefined {
  return errand ? ledger.errands?.[errand.key] : ledger.items[issue];
}

/** An item's first hold fixes it, so what other items cost later cannot park or revive this one. */
export function lifetimeTokens(config: Config, item: Sizing | undefined): number {
  return config.engine.max_attempts * Math.max(holdSize(config).tokens, item?.firstHold ?? 0);
}

/** What this kind of work took at the given rank among its latest, with what cannot be spent. */
function fromHistory({ config, ledger }: Books, { kind }: Work, rank: number, headroom: number): Usage | undefined {
  const costs = ledger.history?.costs?.[kind] ?? [];
  if (costs.length < LEAST_SAMPLES || !isMetered(config)) return undefined;
  const usd = Math.min(UNSPENDABLE.usd, UNSPENDABLE.ofCeiling * (config.autonomy.cost_ceiling_usd || Infinity));
  const spare = { tokens: UNSPENDABLE.requests * leastTokens(config), usd };
  const ranked = (unit: keyof Usage): number =>
    costs.map((cost) => cost[unit]).sort((a, b) => a - b)[Math.round(rank * (costs.length - 1))] ?? 0;
  return each((unit) => ranked(unit) * headroom + spare[unit]);
}

/** The hold that a piece of work should have, within the caps themselves but whatever is left of them today. */
function wanted(books: Books, work: Work): Usage {
  const { config, ledger } = books;
  const { autonomy, engine } = config;
  const own = recordOf(ledger, work);
  const { tokens: spent = 0, ranOut = NO_USAGE, needs = NO_USAGE } = own ?? {};
  const usual = fromHistory(books, work, 0.9, HEADROOM) ?? holdSize(config);
  const life = work.errand || isAdvice(work.kind) ? Infinity : lifetimeTokens(config, own) - spent;
  const grown = Math.max(usual.tokens, Math.min(2 * ranOut.tokens, life), 2 * needs.tokens);
  const tokens = Math.min(
    engine.hold_tokens ?? Math.max(1, Math.min(grown, mostTokens(config))),
    (work.errand?.maxTokens ?? Infinity) - spent,
  );
  if (engine.hold_usd !== undefined || !isMetered(config)) return total([{ tokens, usd: dollarsFor(config, tokens) }]);
  // Under a ceiling of nothing, the hold must be refused, not made empty.
  const ceiling = autonomy.cost_ceiling_usd || Infinity;
  return total([{ tokens, usd: Math.min(Math.max(usual.usd, 2 * ranOut.usd, 2 * needs.usd), ceiling) }]);
}

/**
 * Sizes a hold. Where the day has less left than that, but enough for work of its kind as a rule, the hold is cut to
 * what is left. A size that the user has fixed is not cut, nor is that of an agent which is charged its hold.
 */
export function sizeFor(books: Books, work: Work): Pick<Hold, 'tokens' | 'usd' | 'trimmed'> {
  if (work.kind === 'verify') return NO_USAGE;
  const { config, ledger, now } = books;
  const { autonomy, engine } = config;
  const full = wanted(books, work);
  if (!isMetered(config)) return full;
  const spent = ledger.spend[dayOf(now)] ?? NO_USAGE;
  const cut = {
    tokens: engine.hold_tokens === undefined && autonomy.token_budget.action !== 'warn',
    usd: engine.hold_usd === undefined && dollarsBind(config),
  };
  const caps = { tokens: autonomy.token_budget.daily, usd: autonomy.cost_ceiling_usd ?? Infinity };
  // Dollars are rounded to millionths, which must not carry a sum past the ceiling.
  const left = each((unit) => (cut[unit] ? caps[unit] - spent[unit] - (unit === 'usd' ? 1e-6 : 0) : Infinity));
  const fits = (unit: keyof Usage): boolean => !cut[unit] || spent[unit] + full[unit] <= caps[unit];
  if (fits('tokens') && fits('usd')) return full;
  const { needs = NO_USAGE } = recordOf(ledger, work) ?? {};
  const typical = fromHistory(books, work, 0.5, 1) ?? each((unit) => full[unit] / 2);
  const least = { tokens: Math.max(needs.tokens, leastTokens(config)), usd: needs.usd };
  const enough = (unit: keyof Usage): boolean => fits(unit) || left[unit] >= Math.max(typical[unit], least[unit]);
  if (!enough('tokens') || !enough('usd')) return full;
  return { ...each((unit) => (fits(unit) ? full[unit] : left[unit])), trimmed: true };
}
