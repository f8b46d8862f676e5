import { TOLERANCES } from '../risk/levels.js';
import { riskOptions } from '../risk/options.js';
import { agentOptions, confinementOptions, testOptions } from './worker-options.js';

const names = { type: 'array', items: { type: 'string', minLength: 1 } } as const;

/** Exactly PLATE's keys, because PLATE rejects others here. */
const autonomy = {
  type: 'object',
  default: {},
  additionalProperties: false,
  properties: {
    enabled: { type: 'boolean', default: true, description: '`false` stops all new work and merges.' },
    risk_tolerance: {
      enum: TOLERANCES,
      description: 'The highest risk that merges unattended. Absent, it is `off` until a `risk` input replaces it.',
    },
    pr_review_scope: {
      enum: ['all', 'bot-only', 'human-only'],
      default: 'all',
      description: 'Whose review feedback is acted on, among writers and the bots in `engine.bots`.',
    },
    token_budget: {
      type: 'object',
      default: {},
      additionalProperties: false,
      properties: {
        daily: { type: 'number', minimum: 0, default: 50000, description: 'Tokens for one UTC day.' },
        per_cycle: { type: 'number', minimum: 0, default: 8000, description: 'Tokens for all open holds together.' },
        action: {
          enum: ['throttle', 'pause', 'warn'],
          default: 'throttle',
          description:
            '`throttle` slows down near a cap and stops at it. `pause` stops there until `/plate resume`. `warn` lifts the token caps, never the dollar ceiling.',
        },
      },
    },
    cost_ceiling_usd: {
      type: ['number', 'null'],
      minimum: 0,
      default: 10,
      description: 'Dollars for one UTC day; `null` for no ceiling.',
    },
    schedules_enabled: {
      type: 'boolean',
      default: true,
      description: 'With `false`, procedures run only when asked for.',
    },
    loop: {
      type: 'object',
      default: {},
      properties: {
        default_sleep_seconds: {
          type: 'number',
          minimum: 0,
          maximum: 86400,
          default: 300,
          description: 'How long `autonomy loop` sleeps when nothing is ready.',
        },
        max_cycles: {
          type: ['integer', 'null'],
          minimum: 1,
          default: null,
          description: 'Cycles before `autonomy loop` ends; `null` for no end.',
        },
      },
    },
  },
} as const;

export const engine = {
  type: 'object',
  default: {},
  additionalProperties: false,
  properties: {
    ...agentOptions,
    ...testOptions,
    ...confinementOptions,
    checks: {
      ...names,
      description: "Checks that make a pull request green. Absent, they come from the target's rules and workflows.",
    },
    protected_paths: { ...names, default: [], description: 'More paths or globs that only a person may change.' },
    ...riskOptions,
    bots: { ...names, default: [], description: 'Bots that may steer as writers do, such as `renovate[bot]`.' },
    approve_ci: {
      type: 'boolean',
      default: false,
      description: 'Approve the CI runs that GitHub holds on our own pull requests.',
    },
    review_spec: {
      type: 'boolean',
      default: true,
      description: 'The agent reads each version of a spec once, for contradictions, before it is built.',
    },
    trace_reviews: {
      type: 'boolean',
      default: true,
      description: 'Trace pull requests into a feature branch wait for the reviews that the target requires.',
    },
    discussion_category: {
      type: 'string',
      default: 'General',
      description: 'Where the dashboard is first posted. Without such a category, the first one is used.',
    },
    target: {
      type: 'string',
      minLength: 1,
      description:
        'The branch that finished work lands on. Absent, the default branch, which `.plate` is always read from.',
    },
    max_open_prs: {
      type: 'integer',
      minimum: 1,
      description: 'Pull requests that may be open at once. Finished work waits for a place. Absent, any number.',
    },
    max_parallel: { type: 'integer', minimum: 1, maximum: 16, default: 4, description: 'Work items in flight.' },
    max_attempts: {
      type: 'integer',
      minimum: 1,
      maximum: 20,
      default: 3,
      description: 'Attempts at one Trace before it waits for a person.',
    },
    hold_tokens: {
      type: 'integer',
      minimum: 1,
      description: "Tokens held for every agent run. Absent, holds are sized from this repository's history.",
    },
    hold_usd: {
      type: 'number',
      minimum: 0,
      description:
        'Dollars held for one agent run. Absent, $10 for a million held tokens, within a share of the ceiling.',
    },
    daily_minutes: {
      type: 'integer',
      minimum: 0,
      description:
        'Runner minutes for one UTC day, past which no work starts in Actions. Absent, they are only counted.',
    },
    monthly_minutes: { type: 'integer', minimum: 0, description: 'The same for one calendar month.' },
    delegate_to: {
      title: 'a mention, such as @copilot',
      type: 'string',
      pattern: '^@[A-Za-z0-9][\\w-]{0,38}$',
      description: "A hosted agent that gets what-next's work by a trigger comment. It spends outside the budget.",
    },
    work_minutes: {
      type: 'number',
      minimum: 0.01,
      maximum: 330,
      default: 60,
      description: 'The time limit for one work item.',
    },
  },
} as const;

/** The one table of options: validation, defaults, types and the reference page all come from it. */
export const options = {
  type: 'object',
  required: ['version'],
  properties: {
    version: {
      title: '"1.0", "1.1" or "1.2"',
      type: 'string',
      pattern: '^1\\.[0-2](\\.\\d+)?$',
      description: "Required. PLATE's file version: `1.0`, `1.1` or `1.2`, in quotes.",
    },
    autonomy,
    engine,
  },
} as const;
