import { continuationMarker, MOST_PASSES, USUAL_PASSES } from '../core/passes/marker.js';
import type { Continuation } from '../core/passes/passes.js';
import { fenced, paragraphs } from './fit.js';
import { bullets } from './waits.js';

const FAILURE_CHARACTERS = 8000;

/** How to work, and how to end a pass. It is the same for every Trace and goal, so that providers can cache it. */
export const PASS_RULES = paragraphs(
  '# How to work',
  bullets([
    'Work in passes. In each, take the most valuable unmet criterion one verifiable step further, and run the checks that show it.',
    'When something fails, narrow it to the smallest failing case. Trust fresh output over your earlier reasoning.',
    'Never repeat an approach that has failed. After two failures with one cause, question your assumptions first.',
    'Never weaken, skip or delete a test, or narrow the test command, to get a pass.',
    'Where a folder that you change has an AGENTS.md or CLAUDE.md of its own, read it first.',
    'Write no progress files or notes. The code, the tests and the diff are the state.',
    'Leave your changes in the working tree. The engine verifies them itself, and takes your word for nothing.',
    'Do not change workflows, agent instructions, SPEC.md, CODEOWNERS, .plate or credentials; such a change is left to a person.',
  ]),
  '# How to end your final message',
  bullets([
    'Done: say what you ran and saw. Do not go on for polish.',
    `More to do, and this pass made progress: end with ${continuationMarker(USUAL_PASSES)} and nothing after it. \`max\` counts further passes, up to ${MOST_PASSES}; a later marker can only lower it. If all you gained is a root cause, give it on a line that starts with \`Diagnosis:\`.`,
    'Blocked, by missing access, a destructive step, a product decision or a fact you cannot infer: that is a good result. Write a line `NEEDS_INPUT`, then lines that start with `question:` (the smallest thing you need from a person), `options:` (bullets) and `context:` (the blocker).',
  ]),
);

export function failureBlock(output: string): string {
  return fenced(output.slice(-FAILURE_CHARACTERS).trim() || '(no output)');
}

/** What an agent is told at the start of a further pass. */
export function continuationBrief({ number, limit, failure, reassess }: Continuation): string {
  const last = number === limit;
  return paragraphs(
    `${last ? 'Final bounded' : 'Bounded'}-autonomy continuation ${number}/${limit}`,
    'Your work so far is in the working tree. Read the goal again, take the most valuable unmet criterion one step further, and verify it.',
    failure !== undefined && paragraphs("The engine's verification failed:", failureBlock(failure)),
    reassess &&
      'It has now failed twice with this cause. Reassess before you edit: name the assumption that may be wrong, test it on the smallest case, and take a different approach. A third such failure ends the work.',
    last
      ? 'This is the final pass. Finish, or say what blocks you. Do not emit another continuation marker.'
      : `If this pass makes progress and work remains, end with ${continuationMarker(limit)} and nothing after it.`,
  );
}
