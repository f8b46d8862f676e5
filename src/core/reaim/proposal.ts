import type { FromSchema } from 'json-schema-to-ts';
import { reader } from '../schema.js';

const name = { type: 'string', minLength: 1, maxLength: 300, pattern: '^[^\\r\\n]*$' } as const;

const schema = {
  type: 'object',
  properties: {
    why: { type: 'string', default: '' },
    plan: {
      type: 'array',
      maxItems: 100,
      items: {
        type: 'object',
        required: ['claims'],
        properties: {
          trace: { type: ['integer', 'null'] },
          summary: { type: 'string' },
          claims: { type: 'array', maxItems: 100, items: name },
          areas: {
            type: 'array',
            maxItems: 20,
            default: [],
            items: { title: 'a path or glob', type: 'string', pattern: '^[^\\s`<>]{1,200}$' },
          },
        },
      },
    },
    scenarios: {
      type: 'array',
      maxItems: 5,
      default: [],
      items: {
        type: 'object',
        required: ['change', 'name'],
        properties: { change: { enum: ['add', 'drop', 'reword'] }, name, gherkin: { type: 'string', maxLength: 1500 } },
      },
    },
  },
} as const;

/** What a re-aiming agent says the rest of a Trace Plan should be. Nothing in it is trusted. */
export type Proposal = FromSchema<typeof schema>;

export const readProposal = reader<Proposal>(schema);
