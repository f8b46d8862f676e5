import type { Exchange } from './traffic.js';

/**
 * - `{ status }` answers so without performing the request; with `performed`, after performing it.
 * - `rate-limit` and `secondary-rate-limit` answer as GitHub does. The first is HTTP 200 in GraphQL.
 * - `drop-request` closes the connection at once; `drop-reply` performs the request first.
 * - `{ before }` holds the request until the callback's promise settles; `{ after }` holds the reply.
 * - `{ error }` answers 200 with that GraphQL error and no data.
 * - `{ rejectPush }` turns down every ref of a push, with that reason.
 * - `{ partial }` makes one of the repository's fields in a GraphQL reply null, and reports that as an error.
 */
export type Effect =
  | { status: number; message?: string; performed?: boolean }
  | 'rate-limit'
  | 'secondary-rate-limit'
  | 'drop-request'
  | 'drop-reply'
  | { partial: (fields: string[]) => string }
  | { error: { type: string; message: string } }
  | { rejectPush: string }
  | { before: (request: Exchange) => unknown }
  | { after: (request: Exchange) => unknown };

export interface Fault {
  /** Text found in, or a pattern matching, the request's `summary`; or any test of the request. Everything by default. */
  match?: string | RegExp | ((request: Exchange) => boolean);
  /** Lets this many matching requests through first. */
  skip?: number;
  /** How many requests it strikes: 1 by default. `Infinity` is allowed. */
  times?: number;
  /** A function chooses for each request, and may choose nothing. */
  effect: Effect | ((request: Exchange) => Effect | undefined);
}

export class Faults {
  private readonly armed = new Set<{ fault: Fault; matches: number; hits: number }>();

  /** The first fault that is due strikes. `hits` tells how often this one has. */
  add(fault: Fault): { readonly hits: number; remove(): void } {
    const entry = { fault, matches: 0, hits: 0, remove: () => void this.armed.delete(entry) };
    this.armed.add(entry);
    return entry;
  }

  clear(): void {
    this.armed.clear();
  }

  strike(request: Exchange): Effect | undefined {
    for (const entry of this.armed) {
      const { match = '', skip = 0, times = 1, effect } = entry.fault;
      if (entry.hits >= times || !matches(match, request) || ++entry.matches <= skip) continue;
      entry.hits++;
      return typeof effect === 'function' ? effect(request) : effect;
    }
    return undefined;
  }
}

function matches(match: NonNullable<Fault['match']>, request: Exchange): boolean {
  if (typeof match === 'function') return match(request);
  return typeof match === 'string' ? request.summary.includes(match) : request.summary.search(match) >= 0;
}
