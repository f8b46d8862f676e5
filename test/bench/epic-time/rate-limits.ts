import type { Effect } from '../../../src/core/effects.js';

/** What the App's token asks of GitHub for each pull request that it takes to its merge. */
export interface Requests {
  rest: number;
  points: number;
  writes: number;
}

/** A GitHub App's smallest allowances. Every write is taken to create content. */
const LIMITS: [keyof Requests, most: number, minutes: number][] = [
  ['rest', 5000, 60],
  ['points', 5000, 60],
  ['writes', 500, 60],
  ['writes', 80, 1],
];

/** Holds a tick back until its requests fit. Half of a pull request's fall at its opening, and half at its merge. */
export class RateLimits {
  private readonly halves: number[] = [];

  constructor(private readonly requests: Requests) {}

  /** The minutes that a tick with these effects must wait. */
  stall(now: number, effects: Effect[]): number {
    let at = now;
    for (const { kind } of effects) {
      if (kind !== 'openPull' && kind !== 'merge') continue;
      for (const [what, most, minutes] of LIMITS) {
        const oldest = this.halves.at(-Math.floor((2 * most) / this.requests[what]));
        if (oldest !== undefined) at = Math.max(at, oldest + minutes);
      }
      this.halves.push(at);
    }
    return at - now;
  }
}
