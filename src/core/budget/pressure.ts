import { NO_USAGE } from '../ledger/ledger.js';
import { after, DAY, dayOf, SECOND } from '../time.js';
import { minutesUsed } from './minutes.js';
import type { Books } from './size.js';

/** PLATE's words, and its thresholds. */
export type Pressure = 'normal' | 'elevated' | 'high' | 'exhausted';
export type BudgetDecision = 'proceed' | 'throttle' | 'pause' | 'warn';

export const THROTTLE_PERCENT = 70;
const SLOWER: Record<Pressure, number> = { normal: 1, elevated: 2, high: 4, exhausted: 8 };

function percent(used: number, cap: number | null | undefined): number {
  return used >= (cap ?? Infinity) ? 100 : Math.floor((1000 * used) / (cap ?? Infinity)) / 10;
}

/** The percentage of today's tokens that has been spent. Open holds are left out, since most of a hold comes back. */
export function burnRate({ config, ledger, now }: Books): number {
  return percent(ledger.spend[dayOf(now)]?.tokens ?? 0, config.autonomy.token_budget.daily);
}

/** How near the nearest cap is. */
export function pressureOf(books: Books): Pressure {
  const { config, ledger, now } = books;
  const minutes = minutesUsed(ledger, now);
  const nearest = Math.max(
    burnRate(books),
    percent((ledger.spend[dayOf(now)] ?? NO_USAGE).usd, config.autonomy.cost_ceiling_usd),
    percent(minutes.today, config.engine.daily_minutes),
    percent(minutes.month, config.engine.monthly_minutes),
  );
  return nearest >= 100 ? 'exhausted' : nearest >= 90 ? 'high' : nearest >= THROTTLE_PERCENT ? 'elevated' : 'normal';
}

/** Whether low-priority work is dropped and audits are dry runs. */
export function isThrottled(books: Books): boolean {
  return books.config.autonomy.token_budget.action === 'throttle' && pressureOf(books) !== 'normal';
}

/** Whether `action: pause` has stopped the agents, and nobody has resumed them. */
export function isHalted({ config, ledger }: Books): boolean {
  const halted = ledger.history?.halted;
  return config.autonomy.token_budget.action === 'pause' && halted !== undefined && !halted.resumed;
}

export function budgetDecision(books: Books): BudgetDecision {
  if (isHalted(books)) return 'pause';
  if (isThrottled(books)) return 'throttle';
  return books.config.autonomy.token_budget.action === 'warn' && burnRate(books) >= 100 ? 'warn' : 'proceed';
}

/** The loop's sleep. Throttling lengthens it, but not past the start of the next day's budget. */
export function throttledSleep(books: Books, seconds: number): number {
  if (!isThrottled(books)) return seconds;
  const toMidnight = (Date.parse(after(dayOf(books.now), DAY)) - Date.parse(books.now)) / SECOND;
  return Math.max(seconds, Math.min(seconds * SLOWER[pressureOf(books)], Math.ceil(toMidnight)));
}
