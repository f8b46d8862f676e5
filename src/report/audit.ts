import { gapMarker } from '../core/audits/contemplation.js';
import { ANSWERED, PAGE_MENDED } from '../core/audits/signal.js';
import { type Gap, isPageFault } from '../core/goals/gaps.js';
import { type Goals, SECTIONS, type Statement } from '../core/goals/goals.js';
import type { Finding } from '../core/procedures/outcome.js';
import { oneLine, quote } from '../core/text.js';
import { fenced, fit, paragraphs } from './fit.js';
import { bullets } from './waits.js';

const SECTION_BYTES = 6000;

/** A Question with the headings of PLATE's form. */
export function questionFinding({ kind, key, question, message, fix }: Gap, page: string): Finding {
  const onPage = isPageFault(key);
  const source = kind === 'unsupported-outcome' ? 'an agent that compared the Goals with the repository' : 'a rule';
  return {
    key,
    title: `[Question]: ${oneLine(question, 200)}`,
    labels: ['Question'],
    body: paragraphs(
      gapMarker(key),
      '## Information goal',
      kind === 'missing-section' ? question : quote(question, 500),
      '## Context and affected artifacts',
      `${message} Found by ${source}.`,
      '## Answer signal',
      `- [ ] ${onPage ? PAGE_MENDED : ANSWERED}`,
      '## Required git artifact',
      onPage ? `A change to \`${page}\`. ${fix}` : 'None, unless the answer changes the Goals page.',
      '## Closing requirements',
      'To answer, start a comment with `Answer:`. The contemplation sweep opens follow-ups for the actions in it, and closes this Question once its signal is met. Close it yourself and it is not asked again.',
    ),
  };
}

export interface Lens {
  most: number;
  scope: string;
  role: string;
}

export function auditBrief(goals: Goals, outcomes: readonly Statement[], { most, scope, role }: Lens): string {
  const page = (['mission', 'principles', 'state', 'questions'] as const).flatMap((name) =>
    goals.sections[name] ? [`## ${SECTIONS[name].title}`, fit(goals.sections[name], SECTION_BYTES)] : [],
  );
  return paragraphs(
    `Compare this repository with its Goals page, \`${goals.path}\`. Read what you need, and change nothing.`,
    scope !== 'repo' && `Keep to this part of it: ${quote(scope)}.`,
    role !== 'general' && `Take this point of view: ${quote(role)}.`,
    fenced(paragraphs(...page), 'markdown'),
    'These are the outcomes that it aims at, each after its id:',
    bullets(outcomes.map(({ id, text }) => `${id}: ${quote(text, 400)}`)),
    'A gap is a fact or decision that an outcome depends on, that the repository does not hold, and that only its maintainers can supply. Work that is merely unfinished is no gap, and neither is a question that the page already asks. Finding none is a good result.',
    `End with a JSON block of at most ${most} gaps, the most pressing ones, and one for an outcome at most:`,
    fenced(
      '{ "gaps": [{ "outcome": "its id", "question": "one question", "why": "what you looked at, and what it lacks" }] }',
      'json',
    ),
  );
}
