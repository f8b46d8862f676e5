import { isNamed, slotAfter, slotAt } from '../cadence/cadence.js';
import { exceeds, type Tolerance } from '../risk/levels.js';
import { stopOf, toleranceFor } from '../risk/tolerance.js';
import type { Snapshot } from '../snapshot.js';
import { digest } from '../text.js';
import { after, DAY, type Instant } from '../time.js';
import type { Procedure } from './catalog.js';
import { type LastRun, recordOf } from './record.js';

/** Where a procedure stands, as far as the snapshot shows. What its tools forbid shows once it has been due, in `last`. */
export interface Standing {
  id: string;
  cadence: string;
  last?: LastRun;
  /** The first slot that is not over. It does not depend on the clock, and is absent before the first run. */
  next?: Instant;
  due: boolean;
  running: boolean;
  /** Why the schedule does not start it, as a clause. */
  unscheduled?: string;
}

export function toleranceOf(snapshot: Snapshot, id: string): Tolerance {
  const { run, ledger } = snapshot;
  const asked = run.procedure?.id === id ? run.risk : undefined;
  // A `risk` input that comes with one procedure raises no other.
  const standing = toleranceFor(run.procedure ? { ...snapshot, run: { ...run, risk: undefined } } : snapshot, 0);
  const lowered = run.risk && !run.epic && exceeds(standing, run.risk) ? run.risk : undefined;
  return asked ?? lowered ?? recordOf(ledger, id).current?.risk ?? standing;
}

/** Why a procedure cannot run even when it is asked for, as a clause. */
export function whyStopped(snapshot: Snapshot, { id, enabled, risk_level: risk }: Procedure): string | undefined {
  if (!enabled) return 'its file sets `enabled` to `false`';
  if (risk === 'critical') return 'its risk is `critical`, which only a person may take';
  return stopOf(snapshot)?.reason ?? (toleranceOf(snapshot, id) === 'off' ? 'the risk tolerance is `off`' : undefined);
}

export function whyUnscheduled(snapshot: Snapshot, procedure: Procedure): string | undefined {
  const off = snapshot.config.autonomy.schedules_enabled ? undefined : '`autonomy.schedules_enabled` is `false`';
  return whyStopped(snapshot, procedure) ?? (procedure.cadence.cron ? off : 'it runs only when asked for');
}

export function basisOf(snapshot: Snapshot, procedure: Procedure): string {
  return digest([procedure, toleranceOf(snapshot, procedure.id), snapshot.config.engine.agent]).slice(0, 8);
}

/**
 * However many slots were missed, it is due once. A named cadence is a period, so a new procedure is due at once.
 * A cron line is a moment, so a new one catches up only on the last day.
 */
export function isDue(snapshot: Snapshot, procedure: Procedure): boolean {
  const { ledger, now } = snapshot;
  const { cadence, id } = procedure;
  const { slot, last } = recordOf(ledger, id);
  if (whyUnscheduled(snapshot, procedure)) return false;
  if (last?.basis && last.basis !== basisOf(snapshot, procedure)) return true;
  if (slot === undefined && isNamed(cadence)) return true;
  const next = slotAfter(cadence, slot ?? after(now, -DAY));
  return next !== undefined && next <= now;
}

/** The slot that is over once a run at `time` has ended. It never moves back, whatever a clock or a file says. */
export function slotOver({ ledger }: Snapshot, { id, cadence }: Procedure, time: Instant): Instant | undefined {
  return [recordOf(ledger, id).slot, slotAt(cadence, time)]
    .filter((slot) => slot !== undefined)
    .sort()
    .at(-1);
}

export function standingOf(snapshot: Snapshot, procedure: Procedure): Standing {
  const { id, cadence } = procedure;
  const { slot, last, current } = recordOf(snapshot.ledger, id);
  const unscheduled = whyUnscheduled(snapshot, procedure);
  const next = slot && !unscheduled ? slotAfter(cadence, slot) : undefined;
  const due = !current && isDue(snapshot, procedure);
  return { id, cadence: cadence.name, last, next, due, running: Boolean(current), unscheduled };
}

export function standings(snapshot: Snapshot): Standing[] {
  return (snapshot.catalog?.procedures ?? []).map((procedure) => standingOf(snapshot, procedure));
}

/** The schedule, in the words of PLATE's status. */
export function scheduleStatus(snapshot: Snapshot): { due_procedures: string[]; next_scheduled: Instant | null } {
  const all = standings(snapshot);
  const coming = all.flatMap(({ next, last }) => (next && next > snapshot.now && !last?.basis ? next : []));
  return { due_procedures: all.filter(({ due }) => due).map(({ id }) => id), next_scheduled: coming.sort()[0] ?? null };
}
