import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../core/failure.js';
import { Account, smallestReservation, type Outcome, type Quote, type Reservation } from './account.js';
import { attempt, passFree, type Attempt } from './attempt.js';
import { Bounds } from './bounds.js';
import type { Call } from './call.js';
import { objectOf, textOf } from './json.js';
import type { MeterOptions, Stop } from './meter.js';
import { tariffOf, worstCase } from './prices.js';
import type { Protocol } from './protocols/protocol.js';
import { Provider } from './provider.js';
import { holdStop, stopOf, type Rejection } from './stops.js';

const RETRY_MS = [1000, 4000, 15_000];
/** A provider that asks for a longer wait has a usage limit, not a busy moment. */
const LONGEST_WAIT_MS = 60_000;
/** A reply that is cut off may end a few tokens short of its limit. */
const CUT_OFF_SLACK = 16;

const refusal = (stop: Stop): Failure => new Failure('refused', stop.message, stop.fix);

/** Takes each call through reserving, forwarding and settling, and knows why calls no longer pass. */
export class Gate {
  readonly account: Account;
  readonly provider: Provider | null;
  private readonly bounds: Bounds;
  /** Refuses everything from now on. */
  private halt: Stop | null = null;
  /** Stands until the provider answers a request. */
  private trouble: Stop | null = null;

  constructor(private readonly options: MeterOptions) {
    this.account = new Account(options.hold);
    this.provider = options.providerUrl === null ? null : new Provider(options.providerUrl, options.key);
    this.bounds = new Bounds(options.allow ?? []);
  }

  get stopped(): Stop | null {
    return this.halt ?? this.trouble;
  }

  /** Answers the call, or throws a `Failure` that says why it is refused. */
  async pass(call: Call): Promise<void> {
    if (!this.provider) this.stop(stopOf('bad-model', 'The agent called a model, but has no provider URL.'));
    if (this.halt) throw refusal(this.halt);
    const { protocol, free } = call.route;
    if (protocol && !free) return this.passCharged(call, protocol, this.provider);
    // Counting is free, but must not become a way to have the provider fetch a URL.
    if (protocol) this.bounds.of(protocol, '', objectOf(call.body.generateContentRequest ?? call.body));
    return passFree(call, this.provider);
  }

  private async passCharged(call: Call, protocol: Protocol, provider: Provider): Promise<void> {
    const { prices = {}, retryMs = RETRY_MS } = this.options;
    const model = call.route.model ?? textOf(call.body.model);
    const bound = this.bounds.of(protocol, model, call.body);
    const tariff = tariffOf(model, provider.url.href, prices);
    const quote: Quote = { ...bound, ...worstCase(tariff, bound.input) };
    if (!tariff.known) this.account.unpriced.add(model.slice(0, 100));

    for (let tries = 0; ; tries++) {
      const reservation = await this.reserve(quote, call.signal, tries > 0);
      let outcome: Outcome = 'unknown';
      let result: Attempt;
      try {
        const body = protocol.limited(call.body, reservation.limit, provider.url.hostname);
        result = await attempt(call, body, provider, protocol.usageReader(quote.choices));
        outcome = typeof result.used === 'string' ? result.used : { ...result.used, usd: tariff.usd(result.used) };
      } finally {
        this.account.settle(reservation, outcome);
      }
      if (typeof outcome !== 'string') {
        bound.learn(outcome);
        // The agent may take a reply that we shortened for a finished one.
        if (reservation.limit < quote.limit && outcome.output + CUT_OFF_SLACK >= reservation.limit * quote.choices) {
          this.halt ??= stopOf('exhausted', 'The hold ran out in the middle of a reply.');
        }
      }
      if (result.answered) {
        this.trouble = result.trouble;
        result.finish();
        return;
      }
      await this.waitToRetry(result.rejection, Math.max(retryMs[tries] ?? Infinity, result.retryAfterMs), call.signal);
    }
  }

  private async reserve(quote: Quote, signal: AbortSignal, retrying: boolean): Promise<Reservation> {
    const reservation = await this.account.reserve(quote, signal);
    // Failed tries may have used up the hold, and the cause is then the provider's.
    if (!reservation && retrying && this.trouble) this.stop(this.trouble);
    if (!reservation) this.stop(holdStop(this.options.hold, smallestReservation(quote), this.account.untouched));
    if (!this.halt) return reservation;
    this.account.settle(reservation, 'nothing');
    throw refusal(this.halt);
  }

  /** Throws where trying again would not help. */
  private async waitToRetry({ stop, scope }: Rejection, ms: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.trouble = stop;
    if (scope === 'request') throw refusal(stop);
    if (scope === 'final' || ms > LONGEST_WAIT_MS) this.stop(stop);
    await sleep(ms, undefined, { signal });
  }

  private stop(stop: Stop): never {
    this.halt ??= stop;
    throw refusal(this.halt);
  }
}
