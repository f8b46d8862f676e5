import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Engine } from '../config/config.js';
import { engine } from '../config/options.js';
import { Failure } from '../failure.js';
import { holdSchema, repairSchema, shaSchema } from '../ledger/format.js';
import type { Repair } from '../ledger/item.js';
import type { Hold } from '../ledger/ledger.js';
import type { Shown } from '../reaim/early.js';
import { reader } from '../schema.js';
import { type Instant, MINUTE } from '../time.js';

/** The file in a repair's `notes`. */
export const NOTES_FILE = 'notes.md';

/** The names of the scenarios that a Trace claims, and of its Feature's others. */
export interface Claims {
  scenarios: string[];
  otherScenarios: string[];
}

/** A Trace's neighbours in the order of joining. */
export interface Line {
  /** The one before it, if that had yet to join. */
  after?: number;
  /** The branch that the stack stands on. */
  root: string;
  followers: { issue: number; claims: Claims }[];
}

/** All that a worker needs, fixed by the tick. The worker reads no issue, so no later edit can reach its agent. */
export interface Order {
  hold: Hold;
  engine: Engine;
  /** The default branch's commit, which the settings came from. */
  policy: string;
  /** Whether the meter keeps to the hold's dollars as well as its tokens. */
  dollarsBind: boolean;
  brief: string;
  claims?: Claims;
  line?: Line;
  /** For weighing what the work reveals. `plan` is that part of a re-aim's brief. */
  reaim?: Shown & { feature: number; plan: string };
  /** Whether the tests are already known to pass on the hold's base. */
  soundBase?: boolean;
  /** For a test run: the commit that the change must be proved against. */
  since?: string;
  /** A saved commit whose change the agent goes on from. */
  carry?: string;
  /** For an open pull request. `carry` is then the whole tree to go on from. */
  repair?: Repair;
}

/** The milliseconds that its work may take, if it starts now. */
export function timeFor(order: Order, now: Instant): number {
  return Math.max(0, Math.min(order.engine.work_minutes * MINUTE, Date.parse(order.hold.deadline) - Date.parse(now)));
}

const readOrder = reader<Order>({
  type: 'object',
  required: ['hold', 'engine', 'policy', 'brief'],
  properties: {
    hold: holdSchema,
    engine,
    brief: { type: 'string' },
    policy: shaSchema,
    carry: shaSchema,
    since: shaSchema,
    repair: repairSchema,
  },
});

/** Compressed, because the runner drops a job output in which any masked value occurs. */
export function encodeOrder(order: Order): string {
  return deflateRawSync(JSON.stringify(order)).toString('base64url');
}

export function decodeOrder(text: string): Order {
  let value: unknown;
  try {
    value = JSON.parse(inflateRawSync(Buffer.from(text, 'base64url'), { maxOutputLength: 1_000_000 }).toString());
  } catch {
    throw new Failure(
      'input',
      'Input `order` is not a work order.',
      "Allowed: the `order` of an entry in a tick's `matrix` output.",
    );
  }
  return readOrder(value, 'Input `order`');
}
