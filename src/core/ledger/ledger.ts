import type { Draft } from '../draft/record.js';
import type { ProcedureRecord } from '../procedures/record.js';
import type { PullRecord } from '../merging/candidate.js';
import type { Tolerance } from '../risk/levels.js';
import type { Instant } from '../time.js';
import type { Errand, ErrandRecord } from '../work/errand.js';
import type { History } from './history.js';
import type { Item } from './item.js';
import type { Outline } from './outline.js';
import type { Created } from './pace.js';

export interface Usage {
  tokens: number;
  usd: number;
}

/** Who runs a tick or a work item: a matrix leg, a single step of a job, or a process on someone's machine. */
export interface Owner {
  host: 'workflow' | 'step' | 'cli';
  /** The workflow run and its attempt; 0 outside Actions. */
  run: number;
  attempt: number;
  /** Stands for the machine and folder where local results are kept. */
  place: string;
  pid: number;
}

export type WorkKind = 'build' | 'repair' | 'verify' | 'review' | 'reaim' | Errand['kind'];

/** Budget set aside for one work item, recorded before it starts. */
export interface Hold extends Usage {
  id: string;
  kind: WorkKind;
  issue: number;
  owner: Owner;
  at: Instant;
  deadline: Instant;
  /** The commit to build on or to test, and the branch that it was the head of. */
  base: string;
  on: string;
  epic?: number;
  /** It was cut down to what the day had left, so running out of it costs no attempt. */
  trimmed?: boolean;
  /** For a review or a re-aim: the issues that it is about, each with a digest of what it is shown. */
  covers?: Record<number, string>;
  /** For work that belongs to no Epic. `issue` is then 0 if it is about none. */
  errand?: Pick<Errand, 'key' | 'what' | 'procedure'>;
}

export interface Approval {
  by: string;
  at: Instant;
  /** The approved text of each issue whose author lacks write access, as a digest. */
  outside: Record<number, string>;
  /** A digest of each finding that a scenario has no Trace. Approving the plan accepts those. */
  unclaimed?: string[];
}

/** A question that the review of a spec raised, in the agent's words, and the Traces or Feature that it concerns. */
export interface Query {
  issues: number[];
  question: string;
  options: string[];
}

export interface Reviewed {
  version: string;
  queries: Query[];
}

export interface TrackedEpic {
  /** Outsiders' text as it stood when the plan was asked for. The first approval covers no other. */
  offered?: Approval['outside'];
  /** By Feature. */
  reviewed?: Record<number, Reviewed>;
  /** The numbers of its questions by key, the first number in their comment, and a digest of what that shows. */
  questions?: { numbers: Record<string, number>; round: number; shown?: string };
  approval?: Approval;
  /** The issues that the engine drafted for it. */
  drafted?: number[];
  risk?: Tolerance;
  /** A digest of what the plan comment shows. */
  shown?: string;
}

/** A step that GitHub refused. It is not tried again before `until`, unless by another identity. */
export interface Refusal {
  reason: string;
  fix: string;
  identity: string;
  count: number;
  until: Instant;
  /** Whether it may pass by itself within seconds. */
  brief: boolean;
}

/** What stopped work through no fault of its own, such as a missing key. */
export interface Fault {
  reason: string;
  fix: string;
  /** Whether it stopped a test run, and not only an agent. */
  stopsTests: boolean;
  /** A digest of the settings that it happened under. */
  config: string;
  count: number;
  at: Instant;
  until: Instant;
}

export interface HandledCommand {
  at: Instant;
  /** An answer that is still to be posted. */
  reply?: { issue: number; text: string };
}

/** A pull request that was opened so lately that GitHub's lists may lack it. */
export interface Opened {
  number: number;
  author: string;
  branch: string;
  base: string;
  at: Instant;
}

export interface Ledger {
  format: 1;
  revision: number;
  lease?: { owner: Owner; until: Instant };
  discussion?: number;
  /** The bots that the engine has written as. */
  identities: string[];
  /** By a person, or with `doubt` by the engine, because it cannot trust what has been spent. */
  paused?: { by: string; doubt?: string };
  /** Settled spend by UTC day. Old days fold into `earlier`. */
  spend: Record<string, Usage>;
  earlier: Usage;
  history?: History;
  holds: Record<string, Hold>;
  epics: Record<number, TrackedEpic>;
  items: Record<number, Item>;
  pulls?: Record<number, PullRecord>;
  errands?: Record<string, ErrandRecord>;
  procedures?: Record<string, ProcedureRecord>;
  drafts?: Record<string, Draft>;
  /** The keys of the stubs that have been opened. */
  stubs?: string[];
  opened?: Opened[];
  /** By comment id. */
  commands: Record<number, HandledCommand>;
  refusals: Record<string, Refusal>;
  fault?: Fault;
  /** The latest bases, by tree and settings: `true` if the tests pass there, or else why not. */
  bases?: Record<string, true | string>;
  /** The number of the last question. */
  asked?: number;
  /** Runs dispatched for a short wait since anything last moved. */
  looks: number;
  outline?: Outline;
  created?: Created;
}

export const NO_USAGE: Usage = { tokens: 0, usd: 0 };

export function emptyLedger(): Ledger {
  return {
    format: 1,
    revision: 0,
    identities: [],
    spend: {},
    earlier: NO_USAGE,
    holds: {},
    epics: {},
    items: {},
    commands: {},
    refusals: {},
    looks: 0,
  };
}

export function total(usages: readonly Usage[]): Usage {
  const sum = (key: keyof Usage): number => usages.reduce((amount, usage) => amount + usage[key], 0);
  return { tokens: sum('tokens'), usd: Math.round(sum('usd') * 1e6) / 1e6 };
}

/** What a hold's work is charged. Usage that is not known is the whole hold. */
export function chargeOf({ tokens, usd }: Hold, usage: Usage | null | undefined): Usage {
  return usage ?? { tokens, usd };
}

export function holdOn(ledger: Ledger, issue: number): Hold | undefined {
  return Object.values(ledger.holds).find((hold) => hold.issue === issue && !hold.errand);
}

/** What a hold's work is called in a sentence. */
export function subjectOf({ errand, kind, issue }: Hold): string {
  return errand?.what ?? `the ${kind} of #${issue}`;
}
