import { RISKS } from './levels.js';

const limit = { type: 'integer', minimum: 0 } as const;

export const riskOptions = {
  risk_rules: {
    type: 'array',
    default: [],
    maxItems: 100,
    description:
      'More rules for [what a diff shows](risk-and-budget.md#what-a-diff-shows), each a `risk` with any of `paths`, `lines` and `files`. They only raise.',
    items: {
      type: 'object',
      required: ['risk'],
      additionalProperties: false,
      properties: {
        risk: { enum: RISKS },
        paths: { type: 'array', minItems: 1, items: { type: 'string', minLength: 1 } },
        lines: limit,
        files: limit,
      },
    },
  },
} as const;
