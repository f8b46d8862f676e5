import * as z from 'zod';
import { KINDS } from '../../core/next/action.js';
import { TOLERANCES } from '../../core/risk/levels.js';

/** Reports may have more keys than a schema promises. The compiler checks those that it does. */
function having<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z.looseObject(shape);
}

const [text, number, flag] = [z.string(), z.number(), z.boolean()];
const sentences = z.array(text);
const tolerance = z.enum(TOLERANCES);
const usage = { tokens: number, usd: number };

const epic = { number, title: text, approved: flag, tolerance, traces: number, merged: number };

const status = {
  enabled: flag,
  risk_tolerance: tolerance,
  budget_remaining_tokens: number,
  budget_remaining_usd: number.nullable(),
  last_cycle: text.nullable(),
  next_scheduled: text.nullable(),
  autopilot_score: number,
  burn_rate: number.describe("The percentage of today's tokens that is spent"),
  due_procedures: sentences,
  open_human_checkpoints: sentences,
  throttled_actions: number,
  budget_decision: z.enum(['proceed', 'throttle', 'pause', 'warn']),
  paused: flag,
  epics: z.array(having(epic)),
  holds: z.array(having({ id: text, kind: text, issue: number, tokens: number, deadline: text })),
  waits: z.array(having({ issue: number.optional(), until: text, reason: text, fix: text.optional() })),
};

export const STATUS = having({ ...status, next: sentences.describe('What the next cycle would do') });

export const CYCLE = having({
  status: z.enum(['completed', 'paused']),
  actions_taken: sentences,
  throttled: sentences,
  paused: flag,
  budget_decision: status.budget_decision,
  snapshot: having(status),
  timestamp: text,
  more_ready: flag.describe('Whether another cycle would have work at once'),
});

const procedure = having({
  id: text,
  description: text,
  cadence: text,
  risk_level: text,
  cannot_run: text.nullable(),
  due: flag,
  last_run: having({ at: text, result: text }).nullable(),
  next_run: text.nullable(),
});

export const PROCEDURES = having({
  procedures: z.array(procedure),
  unavailable: z.array(procedure),
  broken: z.array(having({ id: text, source: text, problem: text })),
});

export const PROCEDURE_RUN = having({
  id: text,
  ok: flag.describe('Whether it ran to its end, applied or dry'),
  run: having({ result: text, reason: text.optional(), lines: sentences, ...usage }).nullable(),
  waits: sentences,
});

const unit = {
  number,
  title: text,
  state: z.enum(['waiting', 'working', 'in-pull-request', 'merged', 'done', 'dropped']),
  pull: number.optional(),
  waits: sentences,
};

export const EPICS = having({
  epics: z.array(
    having({
      ...epic,
      state: z.enum(['open', 'done', 'dropped']),
      waits: sentences,
      features: z.array(having({ ...unit, traces: z.array(having(unit)) })),
    }),
  ),
});

export const HEALTH = having({
  repo: text,
  status: z.enum(['pass', 'warn', 'fail']),
  missing_labels: sentences,
  branch_protection_enabled: flag,
  open_epic_count: number,
  open_question_count: number,
  plate_config_valid: flag,
  errors: sentences,
  problems: z.array(having({ kind: text, message: text, fix: text })),
  autonomy: having(status).nullable(),
});

export const COSTS = having({
  total_tokens: number,
  total_cost_usd: number,
  epics: z.array(
    having({ number: number.optional(), label: text.optional(), engine: having(usage), reported: having(usage) }),
  ),
  procedures: z.array(having({ id: text, ...usage })),
  other: having(usage),
  notes: sentences,
});

export const NEXT = having({
  actions: z.array(
    having({
      kind: z.enum(KINDS),
      what: text,
      how: text,
      by: z.enum(['engine', 'agent', 'person']),
      issue: number.optional(),
      kept: text.optional().describe('Why it is not delegated to an agent'),
    }),
  ),
});

export const DRAFT = having({
  state: z.enum(['drafted', 'failed', 'waiting', 'dry-run']),
  epic: number.optional(),
  url: text.optional(),
  reason: text.optional(),
  waits: sentences,
});
