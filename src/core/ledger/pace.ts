import { HOUR, type Instant, MINUTE, SECOND } from '../time.js';

/** How many requests that create something were made in each slot of the last hour, by the slot's number. */
export type Created = Record<number, number>;

const SLOT = 10 * SECOND;

/**
 * GitHub allows 80 such requests a minute and 500 an hour. The engine stops at `most`, which leaves room for wake jobs
 * and for what a dying tick did not record. It begins nothing new past `ease`, so that a step seldom stops halfway.
 */
const LIMITS = [
  { window: MINUTE, ease: 60, most: 70 },
  { window: HOUR, ease: 400, most: 430 },
];
/** A rest lasts until there is room for this many, or it would be followed by another at once. */
const STRETCH = 20;

/** The longest that the minute's limit can hold anything up. */
export const SHORT_REST = MINUTE + SLOT;

/** Newest first, each with how much longer it counts. One from a clock that is far ahead does not count. */
function within(created: Created, now: Instant, window: number): { slot: number; count: number; left: number }[] {
  return Object.entries(created)
    .map(([slot, count]) => ({ slot: Number(slot), count, left: (Number(slot) + 1) * SLOT + window - Date.parse(now) }))
    .filter(({ left }) => left > 0 && left <= window + SHORT_REST)
    .sort((a, b) => b.slot - a.slot);
}

/** The milliseconds until no more than `allowed` are in a window. */
function until(created: Created, now: Instant, window: number, allowed: number): number {
  let sum = 0;
  return within(created, now, window).find(({ count }) => (sum += count) > allowed)?.left ?? 0;
}

export function withOneMore(created: Created | undefined, now: Instant): Created {
  const kept = Object.fromEntries(within(created ?? {}, now, HOUR).map(({ slot, count }) => [slot, count]));
  const slot = Math.floor(Date.parse(now) / SLOT);
  return { ...kept, [slot]: (kept[slot] ?? 0) + 1 };
}

/** The milliseconds that must pass before one more request. */
export function restBeforeRequest(created: Created | undefined, now: Instant): number {
  return Math.max(...LIMITS.map(({ window, most }) => until(created ?? {}, now, window, most - 1)));
}

/** The milliseconds that should pass before another step. */
export function restBeforeStep(created: Created | undefined, now: Instant): number {
  const reached = LIMITS.filter(({ window, ease }) => until(created ?? {}, now, window, ease - 1) > 0);
  return Math.max(0, ...reached.map(({ window, ease }) => until(created ?? {}, now, window, ease - STRETCH)));
}
