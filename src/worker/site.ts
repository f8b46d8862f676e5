import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import type { Instant } from '../core/time.js';
import { type Order, timeFor } from '../core/work/order.js';
import { TRANSCRIPT_FILE } from '../core/work/result.js';
import type { Mirror } from '../git/mirror.js';
import { type Kit, orFault } from './kit.js';
import type { Shift } from './shift.js';

/** Where an order is carried out. */
export interface Site {
  mirror: Mirror;
  kit: Kit;
  /** Where the result goes. */
  folder: string;
  now: Instant;
  /** Stops the work early. What the agent has done so far is kept. */
  signal: AbortSignal;
}

export function shiftOf(order: Order, { kit, folder, now, signal }: Site): Shift {
  const { hold, engine, dollarsBind } = order;
  return {
    kind: hold.kind,
    issue: hold.issue,
    engine,
    kit,
    limit: { tokens: hold.tokens, usd: dollarsBind ? hold.usd : null },
    milliseconds: timeFor(order, now),
    signal,
    transcript: join(folder, TRANSCRIPT_FILE),
  };
}

/** Fetches an order's commits, and returns the repository that holds them. */
export async function sourceOf({ hold, policy, carry, since, repair }: Order, { mirror, now }: Site): Promise<string> {
  if (hold.deadline <= now) throw new Failure('unavailable', 'its deadline passed before it started');
  await orFault(() =>
    mirror.fetch(...[hold.base, policy, carry, since, repair?.notes].filter((commit) => commit !== undefined)),
  );
  return mirror.open();
}
