import type { Wait } from '../effects.js';
import type { Gap } from '../goals/gaps.js';
import type { Risk } from '../risk/levels.js';

/** In order of rank. */
export const KINDS = [
  'unblock',
  'advance-epic',
  'run-procedure',
  'mend-setup',
  'approve-epic',
  'mend-fragments',
  'mend-evidence',
  'remove-compiled',
  'research-question',
  'write-goals',
  'plan-epic',
  'cut-release',
  'review-costs',
] as const;

export interface Action {
  kind: (typeof KINDS)[number];
  /** The same for as long as it is the same thing to do. */
  key: string;
  /** Sentences, in which other people's text is already quoted. */
  what: string;
  how: string;
  /** Present where an agent could do it. `finding` is the key of the issue that audits open for it. */
  task?: { risk: Risk; yields: 'change' | 'answer'; finding: string; title: string; subject: string[] };
}

/** What the checks found, beside the snapshot. */
export interface Survey {
  waits: readonly Omit<Wait, 'is'>[];
  due: readonly string[];
  setup: readonly { kind: string; message: string; fix: string }[];
  gaps: readonly Gap[];
  fragments: { unreleased: number; faults: readonly string[] };
  compiled: readonly string[];
  /** Open Epics, whether or not they have been planned. */
  epics: readonly { number: number; title: string }[];
}
