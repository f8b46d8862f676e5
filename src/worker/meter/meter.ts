/** An amount of budget. Cache reads count a tenth of a token each. */
export interface Cost {
  tokens: number;
  usd: number;
}

/** The most that one work item may spend. With `usd: null` dollars are counted but not limited. */
export interface Hold {
  tokens: number;
  usd: number | null;
}

/** What a provider reported. The four kinds do not overlap, and `output` includes thinking. */
export interface Tokens {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

/** Dollars per million tokens. Without their own rates, cache reads cost `input` and cache writes twice that. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export interface Usage extends Cost, Tokens {
  /** Requests that were charged. */
  requests: number;
  /** The part of `tokens` that no provider reported, and that is charged as it was reserved. */
  assumed: number;
  /** Tokens reported beyond their reservations. Above zero, a provider broke an assumption in docs/meter.md. */
  overrun: number;
  /** Models that were charged the fallback price. */
  unpriced: string[];
}

/** `exhausted` and `too-small` are about the hold. The others are about the provider, and no fault of the work. */
export type StopKind = 'exhausted' | 'too-small' | 'bad-key' | 'bad-model' | 'usage-limit' | 'outage';

export interface Stop {
  kind: StopKind;
  message: string;
  fix: string;
  /** The smallest reservation for the request that did not fit. */
  needs?: Cost;
}

export interface MeterOptions {
  /** The provider's base URL. With null, every model request is refused. */
  providerUrl: string | null;
  /** The real API key or subscription token; empty for a provider that needs none. */
  key: string;
  hold: Hold;
  /** By exact model name. These win over the bundled table. */
  prices?: Record<string, Price>;
  /** Request fields, tool types and content types that the user vouches cost no more than their bytes. */
  allow?: readonly string[];
  /** The waits between tries when the provider is busy or down. */
  retryMs?: readonly number[];
}

export interface Meter {
  /** `http://127.0.0.1:PORT`, with no path. */
  url: string;
  port: number;
  /** The dummy key, which is worth nothing anywhere else. */
  key: string;
  /** Spend so far, with requests in flight at their reservations. */
  usage(): Usage;
  /** Why the agent cannot go on, if it cannot. This explains a failed pass better than the agent does. */
  stopped(): Stop | null;
  /** Cuts off whatever is in flight and gives the final usage. */
  close(): Promise<Usage>;
}

/** Starts a loopback proxy that holds the real key and spends no more than the hold. Use one for each work item. */
export async function startMeter(options: MeterOptions): Promise<Meter> {
  // The price table and the HTTP client stay out of start-up.
  const { serve } = await import('./server.js');
  return serve(options);
}
