import { dayOf, type Instant, MINUTE } from '../time.js';
import { type Hold, NO_USAGE, total, type Usage, type WorkKind } from './ledger.js';

/** What is counted by day. */
export type Counter =
  | 'cycles'
  | 'minutes'
  | 'merged'
  | 'mergedByHand'
  | 'workDone'
  | 'workFailed'
  | 'ranOut'
  | 'procedureRuns'
  | 'procedureFailures'
  | 'gapsFound'
  | 'gapsClosed';

export type Counts = Partial<Record<Counter, number>>;

/** What an item's or an errand's attempts have shown about the hold that it needs. */
export interface Sizing {
  /** The tokens of its first hold, which its lifetime cap is a multiple of. */
  firstHold?: number;
  /** The hold that its last attempt ran out of. */
  ranOut?: Usage;
  /** What its first request reserves, where a hold has been too small for that. */
  needs?: Usage;
}

/** What outlives the items that it came from. Every part is bounded. */
export interface History {
  /** By UTC day. */
  days?: Record<string, Counts>;
  /** The keys of the latest outcomes, so that none counts twice. */
  counted?: string[];
  lastCycle?: { at: Instant; key: string };
  /** The latest jobs that ticked, and the minutes counted for each so far. */
  jobs?: Record<string, { from: Instant; minutes: number }>;
  /** All spend since it was first kept, under `epic:N`, `procedure:ID` or `other`, which the stalest fold into. */
  spendBy?: Record<string, Usage>;
  /** What the latest metered work of each kind took. */
  costs?: Partial<Record<WorkKind, Usage[]>>;
  /** Collected artifacts by id, and when each may go. */
  artifacts?: Record<number, Instant>;
  /** What has been delegated, by a digest of its key, and the procedure run that did so. */
  delegated?: Record<string, string>;
  /** The cap at which `action: pause` stopped the agents. */
  halted?: { day: string; cap: string; key: string; resumed?: boolean };
}

export type HistoryEntry = { kind: 'history' } & (
  | { change: 'count' | 'uncount'; what: Counter; at: Instant; amount?: number; key?: string }
  | { change: 'cycle'; from: Instant; at: Instant; key: string; job?: string }
  | { change: 'cost'; of: WorkKind; usage: Usage }
  | { change: 'artifact'; id: number; until?: Instant }
  | { change: 'delegate'; key: string; run: string }
  | { change: 'halt'; halted: NonNullable<History['halted']> }
);

const KEPT = { days: 45, counted: 150, jobs: 6, spendBy: 60, costs: 10, delegated: 120 };

function latest<T>(records: Record<string, T> | undefined, key: string, value: T): [string, T][] {
  return [...Object.entries(records ?? {}).filter(([other]) => other !== key), [key, value]];
}

function add(history: History, what: Counter, at: Instant, amount: number): History {
  const counts = history.days?.[dayOf(at)];
  const days = latest(history.days, dayOf(at), { ...counts, [what]: Math.max(0, (counts?.[what] ?? 0) + amount) });
  return { ...history, days: Object.fromEntries(days.sort(([a], [b]) => (a < b ? -1 : 1)).slice(-KEPT.days)) };
}

/** GitHub rounds each job up to a whole minute. */
export function billedMinutes(from: Instant, to: Instant): number {
  return Math.max(1, Math.ceil((Date.parse(to) - Date.parse(from)) / MINUTE));
}

function withJob(history: History, job: string, started: Instant, at: Instant): History {
  const { from, minutes: before } = history.jobs?.[job] ?? { from: started, minutes: 0 };
  const minutes = billedMinutes(from, at);
  const jobs = Object.fromEntries(latest(history.jobs, job, { from, minutes }).slice(-KEPT.jobs));
  return add({ ...history, jobs }, 'minutes', at, minutes - before);
}

export function remember(history: History = {}, entry: HistoryEntry): History {
  const { counted = [] } = history;
  switch (entry.change) {
    case 'count': {
      const { what, at, amount = 1, key } = entry;
      if (key === undefined) return add(history, what, at, amount);
      if (counted.includes(key)) return history;
      return add({ ...history, counted: [...counted, key].slice(-KEPT.counted) }, what, at, amount);
    }
    case 'uncount':
      if (!counted.includes(entry.key ?? '')) return history;
      return add({ ...history, counted: counted.filter((key) => key !== entry.key) }, entry.what, entry.at, -1);
    case 'cycle': {
      const { from, at, key, job } = entry;
      const cycled = add({ ...history, lastCycle: { at, key } }, 'cycles', at, Number(history.lastCycle?.key !== key));
      return job ? withJob(cycled, job, from, at) : cycled;
    }
    case 'cost': {
      const costs = [...(history.costs?.[entry.of] ?? []), entry.usage].slice(-KEPT.costs);
      return { ...history, costs: { ...history.costs, [entry.of]: costs } };
    }
    case 'artifact': {
      const others = Object.entries(history.artifacts ?? {}).filter(([id]) => Number(id) !== entry.id);
      return {
        ...history,
        artifacts: { ...Object.fromEntries(others), ...(entry.until && { [entry.id]: entry.until }) },
      };
    }
    case 'delegate':
      return {
        ...history,
        delegated: Object.fromEntries(latest(history.delegated, entry.key, entry.run).slice(-KEPT.delegated)),
      };
    case 'halt':
      return { ...history, halted: entry.halted };
  }
}

export function withSpend(history: History | undefined, { epic, errand }: Hold, usage: Usage): History | undefined {
  if (usage.tokens === 0 && usage.usd === 0) return history;
  const key = errand?.procedure ? `procedure:${errand.procedure}` : epic ? `epic:${epic}` : 'other';
  const all = latest(history?.spendBy, key, total([history?.spendBy?.[key] ?? NO_USAGE, usage]));
  const kept = all.filter(([name]) => name !== 'other').slice(-KEPT.spendBy);
  const rest = all.filter((one) => !kept.includes(one)).map(([, spent]) => spent);
  return { ...history, spendBy: { ...Object.fromEntries(kept), ...(rest.length > 0 && { other: total(rest) }) } };
}
