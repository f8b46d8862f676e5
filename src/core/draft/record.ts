import { type Effect, record } from '../effects.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Instant } from '../time.js';
import type { Slot } from './slots.js';
import type { Stub } from './stubs.js';

/** The label of an idea that still needs a spec. Nothing that carries it is built. */
export const STUB_LABEL = 'need:refinement';

export const LIMITS = {
  /** Characters of an idea and its issue together. */
  idea: 20_000,
  /** Answers that the agent may give for one draft. */
  rounds: 3,
  /** Drafts under way at once, and as many ended ones are remembered. */
  drafts: 5,
};

/** What the ledger keeps of a draft. Its idea and the agent's answers are kept as errands' answers are. */
export interface Draft {
  at: Instant;
  /** A digest of the idea. */
  idea: string;
  /** The issue that it was asked for on, and whether that is to be the Epic itself. */
  source?: number;
  adopts?: boolean;
  round: number;
  /** What was wrong with the last round's answer. */
  faults?: string[];
  /** The issues that are filed, in the order of `slotsOf`. The first is the Epic. */
  numbers: number[];
  ended?: { at: Instant; failed?: string };
}

export type DraftWrite =
  | {
      kind: 'fileDraft';
      id: string;
      /** Its place in `numbers`. */
      slot: number;
      as: Slot['as'];
      title: string;
      body: string;
      labels: string[];
      parent?: number;
      blockers: number[];
    }
  /** Gives an existing Epic the sections that it lacks. */
  | { kind: 'adoptEpic'; issue: number; goal: string; boundedContext: string; breakdown: string }
  /** Adds its issue's number to each of these lines. */
  | { kind: 'numberLines'; issue: number; lines: [line: string, number: number][] }
  | { kind: 'openStub'; stub: Stub }
  | { kind: 'tellDraft'; id: string; issue: number; text: string };

/** The issue that a `/plate draft` names. */
export interface Source {
  title: string;
  body: string;
  /** Why it may not be drafted from, in sentences. */
  refusal?: string;
  /** Whether it is an open Epic of a writer's or of ours, with nothing under it yet. */
  bare: boolean;
}

/** What drafts need beyond the rest of a snapshot. It is read only while one needs it. */
export interface Drafting {
  /** By `sourceKey`. */
  sources: ReadonlyMap<string, Source>;
  /** The target's tree, where GitHub can list it. */
  tree?: { paths: string[]; opaque: string[] };
  /** What the Goals call for, where the tolerance allows stubs. */
  stubs?: Stub[];
}

export function sourceKey(comment: number, issue: number): string {
  return `${comment}-${issue}`;
}

/** Round 0 holds the idea. */
export function roundKey(id: string, round: number): string {
  return `draft-${id}-${round}`;
}

export function draftsUnderWay({ drafts = {} }: Ledger): [id: string, draft: Draft][] {
  return Object.entries(drafts).filter(([, { ended }]) => !ended);
}

export function noteDraft(id: string, set: Partial<Draft>): Effect {
  return record({ kind: 'draft', id, set });
}

/** Applies a change to one draft, and forgets the oldest that have ended. */
export function withDraft({ drafts = {} }: Ledger, id: string, set: Partial<Draft>): Record<string, Draft> {
  const all = Object.entries({ ...drafts, [id]: { at: '', idea: '', round: 1, numbers: [], ...drafts[id], ...set } });
  const forgotten = all.filter(([other, { ended }]) => ended && other !== id).slice(0, -LIMITS.drafts);
  return Object.fromEntries(all.filter((entry) => !forgotten.includes(entry)));
}

/** Whether the engine filed an issue at a writer's request. Only they and it can edit that, whatever bot it wrote as. */
export function isDrafted({ epics }: Pick<Ledger, 'epics'>, issue: number): boolean {
  return Object.values(epics).some(({ drafted }) => drafted?.includes(issue));
}

/** Half a tree must not be approved: the rest would be built unseen. */
export function whyHalfDrafted(ledger: Ledger, issue: number): string | undefined {
  const half = draftsUnderWay(ledger).some(
    ([, { numbers, adopts, source }]) => numbers.includes(issue) || (adopts && source === issue),
  );
  return half ? `#${issue} is still being drafted. Comment \`/plate go\` once its plan is posted.` : undefined;
}
