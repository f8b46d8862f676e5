import type { Effect } from '../../../src/core/effects.js';
export class RateLimits {
  stall(_now: number, _effects: Effect[], _holds: number): number {
    return 0;
  }
}
