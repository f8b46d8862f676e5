import type { Wait } from '../core/effects.js';
import { stopOf } from '../core/risk/tolerance.js';
import { tickReport } from './status.js';

export function needsPerson({ waits }: { waits: readonly Pick<Wait, 'until'>[] }): boolean {
  return waits.some(({ until }) => until === 'person');
}

export type CycleReport = ReturnType<typeof tickReport> & { status: 'completed' | 'paused'; timestamp: string };

/** The status after a run, with the keys of PLATE's CycleReport. */
export function cycleReport(outcome: Parameters<typeof tickReport>[0]): CycleReport {
  return {
    ...tickReport(outcome),
    status: stopOf(outcome.snapshot) ? 'paused' : 'completed',
    timestamp: outcome.snapshot.now,
  };
}
