import { type Effect, record } from '../effects.js';
import type { PullRecord } from './candidate.js';

export function notePull(pull: number, set?: PullRecord): Effect {
  return record({ kind: 'pull', pull, set });
}
