import type { Wait } from '../core/effects.js';
import { stopOf } from '../core/risk/tolerance.js';
import type { Instant } from '../core/time.js';
import { type Status, statusOf, tickReport } from './status.js';
import { waitSentence } from './waits.js';

export function needsPerson({ waits }: { waits: readonly Pick<Wait, 'until'>[] }): boolean {
  return waits.some(({ until }) => until === 'person');
}

/** The status after a run, with the keys of PLATE's CycleReport. */
export interface CycleReport extends Status {
  status: 'completed' | 'paused';
  actions_taken: string[];
  /** What the governor held back. */
  throttled: string[];
  snapshot: Status;
  timestamp: Instant;
  /** Whether another cycle would have something to do at once. */
  more_ready: boolean;
}

export function cycleReport(outcome: Parameters<typeof tickReport>[0] & { again: boolean }): CycleReport {
  const { snapshot, waits, again } = outcome;
  const report = tickReport(outcome);
  const paused = report.paused || stopOf(snapshot) !== undefined;
  return {
    ...report,
    status: paused ? 'paused' : 'completed',
    paused,
    throttled: waits.filter(({ throttled }) => throttled).map(waitSentence),
    snapshot: statusOf(snapshot, waits),
    timestamp: snapshot.now,
    more_ready: again,
  };
}
