import { type Effect, record } from '../effects.js';
import type { Ledger } from '../ledger/ledger.js';
import type { PullRecord } from './candidate.js';

export function notePull(pull: number, set?: PullRecord): Effect {
  return record({ kind: 'pull', pull, set });
}

/** Whether the ledger can remember one more pull request. It keeps 200, which is about 15 KB. */
export function hasRoomFor({ pulls = {} }: Ledger, pull: number): boolean {
  return pull in pulls || Object.keys(pulls).length < 200;
}
