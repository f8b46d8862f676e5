import type { Action } from '../core/next/action.js';
import type { Assigned } from '../core/next/delegation.js';
import { paragraphs } from './fit.js';
import { bullets } from './waits.js';

export interface WhatNext {
  /** The most pressing first. */
  actions: Omit<Assigned, 'task'>[];
}

const SUBJECTS_SHOWN = 50;
const WHO = { engine: 'The engine', agent: 'An agent', person: 'A person' };

const INSTRUCTIONS: Partial<Record<Action['kind'], string>> = {
  'mend-fragments':
    'These release fragments are malformed. Correct each from what the file and the history show, and invent nothing. A fragment is a JSON object with `slug`, `change_type`, `surface`, `summary`, `migration_impact`, `migration_guidance` and `agent_notes`.',
  'mend-evidence':
    'The Goals page cites a path that does not exist. If it has moved, correct the reference. Otherwise change nothing, and say what you found.',
  'remove-compiled':
    'Git tracks these compiled files. Delete those that the build makes again, and add them to `.gitignore`. Leave any that the project needs as it is.',
  'research-question':
    'The Goals page leaves this question open. Gather what the repository shows about it, citing paths, and say what only a person can decide. Change no files.',
};

export function actionSentence({ what, how, by, kept }: WhatNext['actions'][number]): string {
  return `${WHO[by]}: ${what} ${how}${kept ? ` It is not delegated, because ${kept}.` : ''}`;
}

export function whatNextLines({ actions }: WhatNext): string[] {
  return actions.length > 0 ? actions.map(actionSentence) : ['Nothing needs doing.'];
}

/** What an agent is asked, whether our own or a hosted one. */
export function taskText({ kind, task }: Action): string {
  return paragraphs(INSTRUCTIONS[kind], bullets(task?.subject.slice(0, SUBJECTS_SHOWN) ?? []), 'Do nothing else.');
}
