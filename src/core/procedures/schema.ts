import { RISKS } from '../risk/levels.js';

const name = { type: 'string', minLength: 1, maxLength: 100 } as const;

const step = {
  type: 'object',
  additionalProperties: false,
  properties: {
    tool: { ...name, description: 'The tool to call.' },
    action: { ...name, description: "PLATE's other word for `tool`. A step has one of the two." },
    args: { type: ['object', 'null'], description: "The tool's arguments." },
    apply_if_risk_ok: {
      type: 'boolean',
      default: true,
      description: 'Apply what the step finds where the tolerance allows. With `false` it is only reported.',
    },
    description: { type: 'string' },
  },
} as const;

/** The one definition of a procedure's file. The reader, its type and the published schema come from it. */
export const procedureSchema = {
  type: 'object',
  additionalProperties: false,
  required: ['id'],
  properties: {
    $schema: { type: 'string' },
    $comment: { type: 'string' },
    id: {
      title: 'up to 64 letters, digits, hyphens and underscores',
      type: 'string',
      pattern: '^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$',
      description: 'Its name. A file replaces the built-in with the same id.',
    },
    description: { type: 'string', default: '' },
    enabled: { type: 'boolean', default: true, description: 'With `false` it never runs, even when asked for.' },
    cadence: {
      ...name,
      default: 'manual',
      description: 'manual, hourly, nightly, daily, weekly, monthly, quarterly, or a cron line of five fields.',
    },
    timezone: { ...name, default: 'UTC', description: 'The zone of its cadence, such as Europe/Oslo.' },
    risk_level: { enum: RISKS, default: 'medium', description: "Its risk, unless one of its tools' is higher." },
    requires: {
      type: 'array',
      items: { type: 'string', minLength: 1 },
      maxItems: 20,
      default: [],
      description:
        'goals_page_present, plate_config_present, agent_configured or file:PATH. If one fails, the slot is skipped.',
    },
    max_tokens_per_run: { type: 'integer', minimum: 0, description: 'The most that one run may spend on the agent.' },
    log_to: {
      title: 'a relative path without `..`',
      type: 'string',
      pattern: '^(?!/)(?!(.*/)?\\.\\.(/|$))[\\w .@+/-]{1,200}$',
      description: "The name of the run's log in its artifact. After a final slash comes the id and the time.",
    },
    steps: { title: 'a list of up to 20 steps', type: 'array', items: step, maxItems: 20, default: [] },
  },
} as const;
