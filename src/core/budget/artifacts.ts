import { type Effect, record, type Step, step } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import { after, DAY } from '../time.js';

/** Long enough for someone who comes back after a weekend to read why an attempt failed. */
const READ_DAYS = 5;
const MOST_KEPT = 30;

/** Notes a collected artifact. It is deleted by a later step, and so only once its settlement is committed. */
export function collected({ now }: Snapshot, id: number, worthReading: boolean): Effect {
  return record({ kind: 'history', change: 'artifact', id, until: after(now, worthReading ? READ_DAYS * DAY : 0) });
}

export function* dropArtifacts({ ledger, now }: Snapshot): Generator<Step> {
  const latestFirst = Object.entries(ledger.history?.artifacts ?? {}).sort(([, a], [, b]) => (a < b ? 1 : -1));
  const ids = latestFirst.filter(([, until], index) => until <= now || index >= MOST_KEPT).map(([id]) => Number(id));
  if (ids.length === 0) return;
  const forget = ids.map((id) => record({ kind: 'history', change: 'artifact', id }));
  yield step(undefined, undefined, { kind: 'dropArtifacts', ids }, ...forget);
}
