import type { FromSchema } from 'json-schema-to-ts';
import { reader } from '../schema.js';
import { oneLine, quote } from '../text.js';
import { readAdvice } from '../work/advice.js';
import type { Gap } from './gaps.js';
import type { Goals, Statement } from './goals.js';

const schema = {
  type: 'object',
  properties: {
    gaps: {
      type: 'array',
      default: [],
      items: {
        type: 'object',
        required: ['outcome', 'question'],
        properties: {
          outcome: { type: 'string' },
          question: { type: 'string', minLength: 1 },
          why: { type: 'string', default: '' },
        },
      },
    },
  },
} as const;

const readReply = reader<FromSchema<typeof schema>>(schema);

/** The key is the outcome's, so no wording of the agent's can make a second Question of it. */
export function outcomeKey({ id }: Statement): string {
  return `goals-outcome-${id}`;
}

/** The gaps in an agent's message, one for each outcome at most, or why it cannot be read. */
export function judgedGaps(message: string, { path, outcomes }: Goals): Gap[] | string {
  const reply = readAdvice(message, readReply) ?? 'It has no JSON block.';
  if (typeof reply === 'string') return reply;
  return outcomes.flatMap((outcome): Gap[] => {
    const gap = reply.gaps.find((one) => one.outcome.includes(outcome.id) && oneLine(one.question) !== '');
    if (!gap) return [];
    const why = oneLine(gap.why) && ` The agent's reason: ${quote(gap.why, 600)}.`;
    return [
      {
        kind: 'unsupported-outcome',
        key: outcomeKey(outcome),
        question: oneLine(gap.question, 500),
        message: `\`${path}\` aims at ${quote(outcome.text, 300)}, and the repository does not show how.${why}`,
        fix: 'Answer it, and bring the Goals page up to date if the answer changes it.',
      },
    ];
  });
}
