import type { Config } from '../config/config.js';
import type { Hold, Ledger } from '../ledger/ledger.js';
import { count } from '../text.js';
import { dayOf, type Instant } from '../time.js';
import type { Breach } from './budget.js';

/** Beside its time limit, an item takes a minute to start and hand in, one to wake the next run, and that run's tick. */
const OVERHEAD_MINUTES = 3;

export function minutesUsed({ history }: Ledger, now: Instant): { today: number; month: number } {
  const within = (period: string): number =>
    Object.entries(history?.days ?? {}).reduce(
      (sum, [day, { minutes = 0 }]) => sum + (day.startsWith(period) ? minutes : 0),
      0,
    );
  return { today: within(dayOf(now)), month: within(now.slice(0, 7)) };
}

/** The caps on runner minutes that one more hold could pass, if it and every open one ran to their time limit. */
export function minuteBreaches({ engine }: Config, ledger: Ledger, now: Instant, hold: Hold): Breach[] {
  const isBilled = ({ owner }: Hold): boolean => owner.host !== 'cli';
  if (!isBilled(hold)) return [];
  const each = Math.ceil(engine.work_minutes) + OVERHEAD_MINUTES;
  const held = each * (1 + Object.values(ledger.holds).filter(isBilled).length);
  const { today, month } = minutesUsed(ledger, now);
  const caps = [
    ['monthly_minutes', month, 'month'],
    ['daily_minutes', today, 'day'],
  ] as const;
  return caps.flatMap(([key, used, period]) => {
    const cap = engine[key] ?? Infinity;
    if (used + held <= cap) return [];
    return {
      key: `engine.${key}`,
      cap: `${count(cap, 'runner minute')} a ${period}`,
      held: count(each, 'minute'),
      sizedBy: 'engine.work_minutes',
      clears: each > cap ? 'never' : used + each <= cap ? 'work' : period,
      lifted: false,
    };
  });
}
