import { whyErrandIsSpent } from '../budget/too-small.js';
import { type Effect, record, type Step, step, type Wait, waitFor, type Want } from '../effects.js';
import type { Sizing } from '../ledger/history.js';
import { NO_USAGE, type Usage } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import type { Branch } from '../stack/branches.js';
import { digest } from '../text.js';
import { after, DAY, type Instant } from '../time.js';
import { whyFaulted } from './obstacles.js';

/** How long an errand is remembered when nothing comes back for it. */
const KEPT = 7 * DAY;

/** Work for an agent that belongs to no Epic, such as a draft or a procedure's step. */
export interface Errand {
  /** The same in every tick for as long as it is wanted. */
  key: string;
  /**
   * `draft` and `consult` give only a message. `change` edits a checkout, and the engine tests the result.
   * `iterate` is done in a job of the user's, and gives only its usage.
   */
  kind: 'draft' | 'consult' | 'change' | 'iterate';
  /** A noun phrase for sentences, such as "the draft for #12". */
  what: string;
  brief: string;
  /** The issue or pull request that it is about, if any. */
  issue?: number;
  /** The procedure that it is for, if any. Such work has low priority, and its spend is counted under that id. */
  procedure?: string;
  /** Where it works. Absent, the target. */
  at?: Pick<Branch, 'name' | 'oid'>;
  /** The most that all its attempts may spend. */
  maxTokens?: number;
}

/** What the ledger keeps of an errand. */
export interface ErrandRecord extends Usage, Sizing {
  at: Instant;
  attempts: number;
  /** The commit that holds its answer. */
  answer?: string;
  /** Why it was given up. */
  failed?: string;
}

export interface Answer {
  /** The agent's final message, which is untrusted text. */
  message: string;
  change?: {
    base: string;
    tree: string;
    paths: string[];
    /** Holds the tree, on `base`. Absent if it touches a protected path: that is never pushed, and comes as `patch`. */
    commit?: string;
    patch?: string;
    /** Why the engine's own test run does not vouch for the tree, if it does not. */
    shortfall?: string;
  };
}

export type Progress = Want | Wait | { is: 'answer'; answer: Answer; usage: Usage } | Unanswered;

export interface Unanswered {
  is: 'unanswered';
  /** A clause. */
  reason: string;
  usage: Usage;
}

export function errandPrefix(key: string): string {
  return `refs/plate/errands/${digest(key)}/`;
}

/**
 * Asks for an errand, or gives how it ended. The caller has checked the tolerance, and calls this in every tick until
 * it has used the ending; then it takes `forgetErrands`, in the step that uses it.
 */
export function askFor(snapshot: Snapshot, errand: Errand): Progress {
  const { key, kind, what, issue = 0, at = snapshot.target } = errand;
  const {
    tokens,
    usd,
    answer: commit,
    failed,
  } = snapshot.ledger.errands?.[key] ?? { ...NO_USAGE, answer: undefined, failed: undefined };
  const usage = { tokens, usd };
  const answer = snapshot.answers.get(key);
  if (answer) return { is: 'answer', answer, usage };
  if (commit ?? failed) return { is: 'unanswered', reason: failed ?? 'its answer has been deleted', usage };
  const spent = whyErrandIsSpent(snapshot, errand);
  if (spent) return { is: 'unanswered', reason: spent, usage };
  const want: Want = { is: 'want', kind, issue, epic: 0, base: at.oid, on: at.name, errand };
  const busy = Object.values(snapshot.ledger.holds).some((hold) => hold.errand?.key === key);
  const wait = busy ? waitFor('event', issue, 'a worker has it') : whyFaulted(snapshot, want);
  return wait ? about(wait, what) : want;
}

/** Makes a wait speak of an errand, not of its issue. */
export function about(wait: Wait, what: string): Wait {
  return { ...wait, issue: undefined, what: what.replace(/^./, (first) => first.toUpperCase()) };
}

/** Drops errands' answers and records. */
export function forgetErrands(keys: readonly string[]): Effect[] {
  if (keys.length === 0) return [];
  return [...keys.map((key) => record({ kind: 'errand', key })), { kind: 'dropAnswers', keys: [...keys] }];
}

export function* forgetOldErrands({ ledger, now }: Snapshot): Generator<Step> {
  const old = Object.entries(ledger.errands ?? {}).filter(([, { at }]) => after(at, KEPT) < now);
  if (old.length > 0) yield step(undefined, undefined, ...forgetErrands(old.map(([key]) => key)));
}
