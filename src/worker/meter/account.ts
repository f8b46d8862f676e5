import { EventEmitter, once } from 'node:events';
import type { Cost, Hold, Tokens, Usage } from './meter.js';
import type { Ask } from './protocols/protocol.js';

/** The worst case of one request. */
export interface Quote extends Ask {
  input: number;
  inputUsd: number;
  outputTokenUsd: number;
}

export interface Reservation extends Cost {
  /** The output limit that fits. */
  limit: number;
}

/** What a request came to: the provider's report, `unknown` if it gave none, or `nothing` if it did no work. */
export type Outcome = (Tokens & { usd: number }) | 'unknown' | 'nothing';

/** A shorter reply would be cut off before it did anything, and would leave no room for thinking. */
const LEAST_OUTPUT = 2048;
/** Keeps rounding from carrying a sum past the hold. */
const USD_MARGIN = 1e-9;

const reservationOf = (quote: Quote, limit: number): Reservation => ({
  limit,
  tokens: quote.input + limit * quote.choices,
  usd: quote.inputUsd + limit * quote.choices * quote.outputTokenUsd,
});

export const smallestReservation = (quote: Quote): Reservation =>
  reservationOf(quote, Math.min(quote.limit, LEAST_OUTPUT));

/** Keeps settled spend and open reservations, together, within the hold. */
export class Account {
  readonly unpriced = new Set<string>();
  private readonly spent = { tokens: 0, usd: 0, requests: 0, assumed: 0, overrun: 0 };
  private readonly reported: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  private readonly open = new Set<Reservation>();
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(private readonly hold: Hold) {}

  get untouched(): boolean {
    return this.spent.requests === 0;
  }

  /** Null if the request can never fit. Requests in flight delay it, but neither fail it nor shorten its reply. */
  async reserve(quote: Quote, signal: AbortSignal): Promise<Reservation | null> {
    for (;;) {
      signal.throwIfAborted();
      const limit = this.limitAfter(this.spent, quote);
      if (limit < smallestReservation(quote).limit) return null;
      if (this.limitAfter(this.usage(), quote) >= limit) {
        const reservation = reservationOf(quote, limit);
        this.open.add(reservation);
        return reservation;
      }
      await once(this.events, 'settled', { signal });
    }
  }

  settle(reservation: Reservation, outcome: Outcome): void {
    this.open.delete(reservation);
    if (outcome === 'unknown') {
      this.charge(reservation);
      this.spent.assumed += reservation.tokens;
    } else if (outcome !== 'nothing') {
      const tokens = outcome.input + outcome.cacheWrite + outcome.output + Math.ceil(outcome.cacheRead / 10);
      this.charge({ tokens, usd: outcome.usd });
      this.spent.overrun += Math.max(0, tokens - reservation.tokens);
      for (const kind of ['input', 'cacheRead', 'cacheWrite', 'output'] as const) this.reported[kind] += outcome[kind];
    }
    this.events.emit('settled');
  }

  usage(): Usage {
    const usage = { ...this.spent, ...this.reported, unpriced: [...this.unpriced] };
    for (const { tokens, usd } of this.open) {
      usage.tokens += tokens;
      usage.assumed += tokens;
      usage.usd += usd;
      usage.requests += 1;
    }
    return usage;
  }

  private charge({ tokens, usd }: Cost): void {
    this.spent.tokens += tokens;
    this.spent.usd += usd;
    this.spent.requests += 1;
  }

  /** The highest output limit that fits beside what is already taken. */
  private limitAfter(taken: Cost, quote: Quote): number {
    const usd = (this.hold.usd ?? Infinity) - taken.usd - quote.inputUsd;
    if (usd < 0) return 0;
    const affordable = quote.outputTokenUsd > 0 ? (usd - USD_MARGIN) / quote.outputTokenUsd : Infinity;
    const output = Math.min(this.hold.tokens - taken.tokens - quote.input, affordable);
    return Math.min(quote.limit, Math.floor(output / quote.choices));
  }
}
