import { type Draft, withDraft } from '../draft/record.js';
import { withStub } from '../draft/stubs.js';
import type { PullRecord } from '../merging/candidate.js';
import { applyProcedure, type ProcedureEntry } from '../procedures/record.js';
import { after, dayOf, MINUTE } from '../time.js';
import { isAdvice } from '../work/advice.js';
import type { ErrandRecord } from '../work/errand.js';
import { type HistoryEntry, remember, withSpend } from './history.js';
import type { Answer, Item } from './item.js';
import {
  type HandledCommand,
  type Hold,
  type Ledger,
  NO_USAGE,
  type Opened,
  type Refusal,
  total,
  type TrackedEpic,
  type Usage,
} from './ledger.js';

/** One change to the ledger. In a `set`, `undefined` clears a field; an absent `set` forgets the whole record. */
export type Entry =
  | ProcedureEntry
  | { kind: 'hold'; hold: Hold }
  | { kind: 'settle'; hold: Hold; usage: Usage; attempt: boolean }
  | HistoryEntry
  | { kind: 'item'; issue: number; set?: Partial<Item> }
  | { kind: 'pull'; pull: number; set?: PullRecord }
  | { kind: 'epic'; issue: number; set?: TrackedEpic }
  | { kind: 'errand'; key: string; set?: Partial<ErrandRecord> }
  | { kind: 'draft'; id: string; set: Partial<Draft> }
  | { kind: 'stub'; key: string }
  | { kind: 'answer'; issue: number; epic: number; answer: Answer }
  | { kind: 'opened'; issue: number; pull: Opened }
  | { kind: 'answered'; epic: number; key: string }
  | { kind: 'command'; id: number; set?: HandledCommand }
  | { kind: 'refusal'; key: string; set?: Refusal }
  | { kind: 'base'; key: string; set: true | string }
  | {
      kind: 'ledger';
      set: Partial<
        Pick<
          Ledger,
          | 'spend'
          | 'earlier'
          | 'asked'
          | 'paused'
          | 'identities'
          | 'discussion'
          | 'looks'
          | 'refusals'
          | 'commands'
          | 'fault'
          | 'bases'
          | 'outline'
          | 'created'
        >
      >;
    };

const DAYS_KEPT = 31;
const ANSWERS_KEPT = 12;
const BASES_KEPT = 8;

function put<T>(records: Record<string, T>, key: string | number, value: T | undefined): Record<string, T> {
  const rest = Object.fromEntries(Object.entries(records).filter(([other]) => other !== String(key)));
  return value === undefined ? rest : { ...rest, [key]: value };
}

function settle(ledger: Ledger, { hold, usage, attempt }: Extract<Entry, { kind: 'settle' }>): Ledger {
  const day = dayOf(hold.at);
  const days = Object.entries(put(ledger.spend, day, total([ledger.spend[day] ?? NO_USAGE, usage]))).sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
  const item = hold.errand ? undefined : ledger.items[hold.issue];
  return {
    ...ledger,
    holds: put(ledger.holds, hold.id, undefined),
    spend: Object.fromEntries(days.slice(-DAYS_KEPT)),
    history: withSpend(ledger.history, hold, usage),
    earlier: total([ledger.earlier, ...days.slice(0, -DAYS_KEPT).map(([, spent]) => spent)]),
    items: item
      ? put(ledger.items, hold.issue, {
          ...item,
          attempts: item.attempts + Number(attempt),
          tokens: item.tokens + (isAdvice(hold.kind) ? 0 : usage.tokens),
        })
      : ledger.items,
  };
}

export function apply(ledger: Ledger, entry: Entry): Ledger {
  switch (entry.kind) {
    case 'hold':
      return { ...ledger, holds: put(ledger.holds, entry.hold.id, entry.hold) };
    case 'settle':
      return settle(ledger, entry);
    case 'history':
      return { ...ledger, history: remember(ledger.history, entry) };
    case 'item': {
      const item = entry.set && { epic: 0, attempts: 0, tokens: 0, ...ledger.items[entry.issue], ...entry.set };
      return { ...ledger, items: put(ledger.items, entry.issue, item) };
    }
    case 'pull': {
      const pull = entry.set && { ...ledger.pulls?.[entry.pull], ...entry.set };
      return { ...ledger, pulls: put(ledger.pulls ?? {}, entry.pull, pull) };
    }
    case 'epic':
      return {
        ...ledger,
        epics: put(ledger.epics, entry.issue, entry.set && { ...ledger.epics[entry.issue], ...entry.set }),
      };
    case 'errand': {
      const errand = entry.set && { ...NO_USAGE, at: '', attempts: 0, ...ledger.errands?.[entry.key], ...entry.set };
      return { ...ledger, errands: put(ledger.errands ?? {}, entry.key, errand) };
    }
    case 'draft':
      return { ...ledger, drafts: withDraft(ledger, entry.id, entry.set) };
    case 'stub':
      return { ...ledger, stubs: withStub(ledger, entry.key) };
    case 'procedure':
      return applyProcedure(ledger, entry);
    case 'answer': {
      const answers = [...(ledger.items[entry.issue]?.answers ?? []), entry.answer].slice(-ANSWERS_KEPT);
      return apply(ledger, { kind: 'item', issue: entry.issue, set: { epic: entry.epic, answers } });
    }
    case 'opened': {
      const opened = [...(ledger.opened ?? []).filter(({ at }) => after(at, MINUTE) > entry.pull.at), entry.pull];
      return apply({ ...ledger, opened }, { kind: 'item', issue: entry.issue, set: { dossier: undefined } });
    }
    case 'answered': {
      const was = ledger.epics[entry.epic]?.questions;
      const questions = was && { ...was, numbers: put(was.numbers, entry.key, undefined) };
      return apply(ledger, { kind: 'epic', issue: entry.epic, set: { questions } });
    }
    case 'command':
      return { ...ledger, commands: put(ledger.commands, entry.id, entry.set) };
    case 'refusal':
      return { ...ledger, refusals: put(ledger.refusals, entry.key, entry.set) };
    case 'base': {
      const bases = Object.entries(put(ledger.bases ?? {}, entry.key, entry.set));
      return { ...ledger, bases: Object.fromEntries(bases.slice(-BASES_KEPT)) };
    }
    case 'ledger':
      return { ...ledger, ...entry.set };
  }
}
