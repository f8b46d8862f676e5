import type { Snapshot } from '../snapshot.js';

export function onlyRequests(snapshot: Snapshot): Snapshot {
  return { ...snapshot, run: { ...snapshot.run, reach: 'requests' } };
}

/** Once a run has taken the steps that it may, it reaches no further than requests, and settling what has ended. */
export function withinSteps(snapshot: Snapshot, taken: number): Snapshot {
  return taken < (snapshot.run.maxSteps ?? Infinity) ? snapshot : onlyRequests(snapshot);
}
