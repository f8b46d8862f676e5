import type { Credential } from './accounts.js';
import { HOUR, MINUTE, seconds, type Clock } from './clock.js';
import { Refusal } from './refusal.js';
import type { RateLimits, Settings } from './settings.js';

export type Api = 'rest' | 'graphql';

const ACTIONS_LIMITS: Required<RateLimits> = {
  rest: 1000,
  graphql: 1000,
  restPointsPerMinute: 900,
  graphqlPointsPerMinute: 2000,
  creationsPerMinute: 80,
  creationsPerHour: 500,
};

export class RateLimited extends Refusal {
  /** Only a secondary limit says when to retry, in seconds. */
  constructor(readonly retryAfter?: number) {
    super(
      403,
      retryAfter === undefined
        ? 'API rate limit exceeded for installation.'
        : 'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.',
    );
  }
}

/** Each limit is a window that opens at its first use. All the tokens of one account share it. */
export class Limiter {
  private readonly windows = new Map<string, { used: number; endsAt: number }>();

  constructor(
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {}

  /** Where there is no limit, this shows one that is never touched. */
  quota(by: Credential, api: Api) {
    const { used, endsAt } = this.window(by, api);
    const limit = this.limit(api) ?? 15_000;
    return { limit, used, remaining: Math.max(0, limit - used), reset: seconds(endsAt) };
  }

  /** Throws `RateLimited`, and then charges nothing. */
  charge(by: Credential, api: Api, request: { points: number; writes: boolean; creates: boolean }): void {
    const costs: [keyof RateLimits, number][] = [
      [api, request.points],
      [`${api}PointsPerMinute`, request.writes ? 5 : 1],
      ['creationsPerMinute', Number(request.creates)],
      ['creationsPerHour', Number(request.creates)],
    ];
    const limited = costs.filter(([name, cost]) => cost > 0 && this.limit(name) !== undefined);
    for (const [name, cost] of limited) {
      const { used, endsAt } = this.window(by, name);
      if (used + cost <= (this.limit(name) ?? Infinity)) continue;
      throw new RateLimited(name === api ? undefined : Math.ceil((endsAt - this.clock.now()) / 1000));
    }
    for (const [name, cost] of limited) this.window(by, name).used += cost;
  }

  private limit(name: keyof RateLimits): number | undefined {
    const { rateLimits } = this.settings;
    return rateLimits ? (rateLimits === true ? ACTIONS_LIMITS : rateLimits)[name] : undefined;
  }

  private window(by: Credential, name: keyof RateLimits) {
    const key = `${by.account.login} ${name}`;
    const current = this.windows.get(key);
    if (current && current.used > 0 && current.endsAt > this.clock.now()) return current;
    const fresh = { used: 0, endsAt: seconds(this.clock.now()) * 1000 + (name.endsWith('Minute') ? MINUTE : HOUR) };
    this.windows.set(key, fresh);
    return fresh;
  }
}
