import { outcomesTo } from '../core/budget/score.js';
import type { Ledger } from '../core/ledger/ledger.js';
import type { Snapshot } from '../core/snapshot.js';
import { dayOf } from '../core/time.js';
import type { Status } from './status.js';

/** What a run changed. */
export interface Change {
  acted: boolean;
  merged: number;
}

export const NO_CHANGE: Change = { acted: false, merged: 0 };

export function changeOf({ snapshot, before, did }: { snapshot: Snapshot; before: Ledger; did: string[] }): Change {
  const merged = (ledger: Ledger): number => outcomesTo(ledger, dayOf(snapshot.now)).merged ?? 0;
  return { acted: did.length > 0, merged: Math.max(0, merged(snapshot.ledger) - merged(before)) };
}

/** The action's plain outputs, for a later step's `if`. `result` is the first of its values that holds. */
export function outputsOf(status: Status, change: Change): Record<string, string | number | boolean> {
  const needs = status.open_human_checkpoints.length;
  const results = {
    stopped: status.paused || !status.enabled,
    'needs-person': needs > 0,
    working: status.holds.length > 0,
    waiting: status.waits.length > 0,
  };
  return {
    result: Object.entries(results).find(([, holds]) => holds)?.[0] ?? 'idle',
    ...change,
    'needs-person': needs,
    'open-epics': status.epics.length,
    'tokens-left': status.budget_remaining_tokens,
    score: status.autopilot_score,
  };
}
