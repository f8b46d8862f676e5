import { explain, Failure } from '../failure.js';
import { shaSchema } from '../ledger/format.js';
import type { Blocked } from '../ledger/item.js';
import type { Usage } from '../ledger/ledger.js';
import { LIMITS } from '../passes/message.js';
import { type Evidence, evidenceSchema } from '../proof/evidence.js';
import type { Shown } from '../reaim/early.js';
import { reader } from '../schema.js';
import { quote } from '../text.js';
import { MAX_MESSAGE } from './advice.js';

export const RESULT_FILE = 'result.json';
export const BUNDLE_FILE = 'changes.bundle';
export const TRANSCRIPT_FILE = 'transcript.txt';
/** The one ref in a result's bundle: a commit of the new tree on the hold's base. */
export const BUNDLE_REF = 'refs/heads/result';
/** For a whole result, and for its `result.json`, whose fields the worker cuts to well under that. */
export const MAX_RESULT_BYTES = { all: 100 * 2 ** 20, json: 16 * 2 ** 20 };
/** The most siblings that one worker tests. Its own pull request waits meanwhile. */
export const MOST_FOLLOWERS = 5;

export interface Result {
  format: 1;
  hold: string;
  /** Null when it could not be measured, and so is charged at the hold. */
  usage: Usage | null;
  /** The tree in the bundle, if the agent changed anything. */
  tree?: string;
  evidence?: Evidence;
  /** The tests of its change on a newer top of the stack, and of waiting siblings' saved commits above that. */
  rebased?: Evidence;
  followers?: { issue: number; head: string; evidence: Evidence }[];
  /** The tests on the hold's base, where they were run. If they failed, no agent was started. */
  base?: Evidence;
  passes?: number;
  /** A model that was charged the fallback price. */
  unpriced?: string;
  /** The meter stopped it at its hold. */
  ranOut?: boolean;
  /** What its first request would have reserved, if the hold was too small even for that. */
  needs?: Usage;
  /** What stopped it, where that is no fault of the work. */
  fault?: { reason: string; fix: string };
  /** Why the work stopped short. */
  problem?: string;
  /** A person stopped it, which is no fault of the work. */
  interrupted?: boolean;
  /** Hosts that confinement kept its commands from, which may be why they failed. */
  refusedHosts?: string[];
  blocked?: Blocked;
  revealed?: string[];
  /** The final message of the re-aim that followed in the same job, and the plan that it was shown. */
  reaim?: Shown & { message: string };
  /** The final message of a review or a re-aim that finished. */
  message?: string;
}

/** A result's tree, as the tick found it in the bundle. */
export interface Change {
  tree: string;
  paths: string[];
  /** Only where a person will need it. */
  patch?: string;
}

/** What work in a job of its own took of GitHub's. */
export interface Footprint {
  minutes?: number;
  artifact?: number;
}

export type Ending = Footprint &
  (
    | { kind: 'result'; result: Result; change?: Change }
    /** It may have spent, and left nothing that we can use. */
    | { kind: 'lost'; reason: string }
    | { kind: 'unstarted' }
  );

export function artifactName(hold: string): string {
  return `plate-result-${hold}`;
}

const upTo = (maxLength: number): object => ({ type: 'string', maxLength });
const sentence = upTo(2000);
/** Far more than any work uses, and small enough that the ledger's totals stay numbers. */
const amount = { type: 'number', minimum: 0, maximum: 1e12 };
const usageSchema = { type: 'object', required: ['tokens', 'usd'], properties: { tokens: amount, usd: amount } };

export const readResult = reader<Result>({
  type: 'object',
  required: ['format', 'hold', 'usage'],
  properties: {
    format: { const: 1 },
    hold: { type: 'string' },
    usage: { ...usageSchema, type: ['object', 'null'] },
    tree: shaSchema,
    evidence: evidenceSchema,
    rebased: evidenceSchema,
    followers: {
      type: 'array',
      maxItems: MOST_FOLLOWERS,
      items: {
        type: 'object',
        required: ['issue', 'head', 'evidence'],
        properties: { issue: { type: 'integer' }, head: shaSchema, evidence: evidenceSchema },
      },
    },
    base: evidenceSchema,
    passes: { type: 'integer', minimum: 0 },
    fault: { type: 'object', required: ['reason', 'fix'], properties: { reason: sentence, fix: sentence } },
    ranOut: { type: 'boolean' },
    needs: usageSchema,
    problem: sentence,
    interrupted: { type: 'boolean' },
    message: upTo(MAX_MESSAGE),
    unpriced: upTo(100),
    refusedHosts: { type: 'array', maxItems: 5, items: upTo(100) },
    blocked: {
      type: 'object',
      additionalProperties: false,
      required: ['question', 'options', 'context'],
      properties: {
        question: upTo(LIMITS.question),
        options: { type: 'array', maxItems: LIMITS.options, items: upTo(LIMITS.option) },
        context: upTo(LIMITS.context),
      },
    },
    revealed: { type: 'array', maxItems: LIMITS.findings, items: upTo(LIMITS.finding) },
    reaim: {
      type: 'object',
      required: ['version', 'unstarted', 'message'],
      properties: {
        version: upTo(100),
        unstarted: { type: 'array', maxItems: 1000, items: { type: 'integer' } },
        message: upTo(MAX_MESSAGE),
      },
    },
  },
});

/** This and `parseResult` throw an `input` failure whose message completes "its result was refused: …". */
export function checkSize(bytes: number, part: keyof typeof MAX_RESULT_BYTES = 'all'): void {
  const most = MAX_RESULT_BYTES[part];
  if (bytes > most)
    throw new Failure(
      'input',
      `${part === 'all' ? 'it' : `its \`${RESULT_FILE}\``} is larger than ${most / 2 ** 20} MiB`,
    );
}

export function parseResult(json: string): Result {
  try {
    return readResult(JSON.parse(json), RESULT_FILE);
  } catch (error) {
    throw unreadable(error);
  }
}

export function unreadable(error: unknown): Failure {
  return new Failure('input', `it cannot be read: ${quote(explain(error))}`);
}
