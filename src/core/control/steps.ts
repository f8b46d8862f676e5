import type { Snapshot } from '../snapshot.js';

/** Once a run has taken the steps that it may, it reaches no further than requests, and settling what has ended. */
export function withinSteps(snapshot: Snapshot, taken: number): Snapshot {
  const { run } = snapshot;
  return taken < (run.maxSteps ?? Infinity) ? snapshot : { ...snapshot, run: { ...run, reach: 'requests' } };
}
