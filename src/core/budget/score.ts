import type { Counter, Counts } from '../ledger/history.js';
import { type Ledger, NO_USAGE, type Usage } from '../ledger/ledger.js';
import { after, DAY, dayOf } from '../time.js';

const WINDOW_DAYS = 30;
/** A part earns all its points only on this many outcomes, so that one lucky day is no record. */
const ENOUGH = 5;

/** The days that end with `last`, oldest first. */
export function daysTo(last: string, length: number): string[] {
  return Array.from({ length }, (_, index) => dayOf(after(last, (index + 1 - length) * DAY)));
}

/** The outcomes of the 30 UTC days that end with `day`. */
export function outcomesTo({ history }: Ledger, day: string): Counts {
  const sums: Counts = {};
  for (const one of daysTo(day, WINDOW_DAYS))
    for (const [what, amount] of Object.entries(history?.days?.[one] ?? {}) as [Counter, number][])
      sums[what] = (sums[what] ?? 0) + amount;
  return sums;
}

/** From 0 to 100. docs/budget.md gives the formula. */
export function scoreOf(outcomes: Counts): number {
  const of = (what: Counter): number => outcomes[what] ?? 0;
  const part = (points: number, good: number, all: number): number => (points * good) / Math.max(all, good, ENOUGH);
  return Math.round(
    part(35, of('merged'), of('merged') + of('mergedByHand')) +
      part(25, of('workDone'), of('workDone') + of('workFailed')) +
      part(10, of('workDone'), of('workDone') + of('ranOut')) +
      part(15, of('procedureRuns'), of('procedureRuns') + of('procedureFailures')) +
      part(15, of('gapsClosed'), of('gapsFound')),
  );
}

export interface Day extends Usage {
  day: string;
  minutes: number;
  score: number;
}

/** Spend and score by day, up to the last day on which anything happened. It does not depend on the clock. */
export function trendOf(ledger: Ledger, length: number = 14): Day[] {
  const known = [...Object.keys(ledger.spend), ...Object.keys(ledger.history?.days ?? {})].sort();
  const [first = '', last] = [known[0], known.at(-1)];
  return (last ? daysTo(last, length) : [])
    .filter((day) => day >= first)
    .map((day) => ({
      day,
      ...(ledger.spend[day] ?? NO_USAGE),
      minutes: ledger.history?.days?.[day]?.minutes ?? 0,
      score: scoreOf(outcomesTo(ledger, day)),
    }));
}
