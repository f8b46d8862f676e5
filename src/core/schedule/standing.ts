import { holdOn } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import type { Trace } from '../spec/tree.js';
import { branchOf, endedPullOf, openPullOf } from '../stack/progress.js';

export function hasJoined(snapshot: Snapshot, { number, state }: Trace): boolean {
  return state === 'done' || (openPullOf(snapshot, number) ?? endedPullOf(snapshot, number)?.mergedAt) !== undefined;
}

/** Those of an issue's labels that say that it has been built. */
export function builtLabels(labels: readonly string[]): string[] {
  return labels.filter((label) => label === 'implemented' || label === 'verified');
}

export function isLabelledBuilt({ labels }: Pick<Trace, 'labels'>): boolean {
  return builtLabels(labels).length > 0;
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
