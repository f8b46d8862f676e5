import { type Effect, record, type Wait } from '../effects.js';
import type { Ledger, Usage } from '../ledger/ledger.js';
import type { Tolerance } from '../risk/levels.js';
import type { Instant } from '../time.js';

/** A run that has begun. It outlives a tick that dies, or that leaves the agent at work. */
export interface CurrentRun {
  /** Names its errands and its comment. */
  key: string;
  at: Instant;
  /** Someone asked for it, so it goes on whether or not schedules are enabled. */
  asked?: boolean;
  /** The `risk` input of the run that began it. */
  risk?: Tolerance;
  /** The issues that it has opened. */
  opened: number[];
  /** What keeps the agent from starting on it. */
  waiting?: Pick<Wait, 'until' | 'reason' | 'fix' | 'throttled'>;
  /** Its failed tries, the cause of the last, and when the next may be. */
  failed?: { tries: number; reason: string; until: Instant };
}

export interface LastRun extends Usage {
  at: Instant;
  /** `skipped`: the tolerance or `requires` ruled it out. `broken`: its file did. */
  result: 'applied' | 'dry-run' | 'failed' | 'skipped' | 'broken';
  reason?: string;
  /** For a run that never began: a digest of the file and tolerance. When those change, its slot is open again. */
  basis?: string;
}

/** What the ledger keeps of a procedure. */
export interface ProcedureRecord {
  /** The last slot that is over. */
  slot?: Instant;
  current?: CurrentRun;
  last?: LastRun;
  /** The latest requests to run it, so that each is taken once. */
  requests?: string[];
  /** How many issues its scheduled runs opened on the latest day that they opened any. */
  opened?: { day: string; count: number };
  /** By step. */
  memos?: Record<string, string>;
}

export interface ProcedureEntry {
  kind: 'procedure';
  id: string;
  set?: ProcedureRecord;
}

export function recordOf({ procedures = {} }: Ledger, id: string): ProcedureRecord {
  return (Object.hasOwn(procedures, id) && procedures[id]) || {};
}

export function noteProcedure(id: string, set?: ProcedureRecord): Effect {
  return record({ kind: 'procedure', id, set });
}

export function applyProcedure(ledger: Ledger, { id, set }: ProcedureEntry): Ledger {
  const others = Object.fromEntries(Object.entries(ledger.procedures ?? {}).filter(([other]) => other !== id));
  return { ...ledger, procedures: set ? { ...ledger.procedures, [id]: { ...recordOf(ledger, id), ...set } } : others };
}

/** What the keys of a run's errands start with. */
export function errandsPrefix(id: string, { key }: CurrentRun): string {
  return `procedure/${id}/${key}/`;
}

export function errandsOf({ errands = {} }: Ledger, id: string, run: CurrentRun): [string, Usage][] {
  return Object.entries(errands).filter(([key]) => key.startsWith(errandsPrefix(id, run)));
}

export function isAgentBusy({ holds }: Ledger, id: string): boolean {
  return Object.values(holds).some(({ errand }) => errand?.key.startsWith(`procedure/${id}/`));
}
