import { holdOn } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import type { Trace } from '../spec/tree.js';
import { branchOf, endedPullOf, openPullOf } from '../stack/progress.js';

export function hasJoined(snapshot: Snapshot, { number, state }: Trace): boolean {
  return state === 'done' || (openPullOf(snapshot, number) ?? endedPullOf(snapshot, number)?.mergedAt) !== undefined;
}

export function isLabelledBuilt({ labels }: Trace): boolean {
  return labels.includes('implemented') || labels.includes('verified');
}

/** Whether nothing of a Trace exists yet, and nothing is on its way. */
export function isUnstarted(snapshot: Snapshot, trace: Trace): boolean {
  const { number, state } = trace;
  const work =
    snapshot.ledger.items[number]?.saved ??
    holdOn(snapshot.ledger, number) ??
    branchOf(snapshot, number) ??
    endedPullOf(snapshot, number);
  return state === 'open' && !work && !isLabelledBuilt(trace);
}
