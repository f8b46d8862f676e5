import type { Exists } from '../goals/cited.js';
import { allReferences } from '../spec/references.js';
import { nameKey } from '../spec/wording.js';
import { digest } from '../text.js';
import type { Instant } from '../time.js';
import { isContemplation, type Remark, repliesIn, type Reply, sentencesOf } from './answers.js';
import { signalOf, unmet } from './signal.js';

/** An open Question, with nobody's text but writers' and the engine's. */
export interface Question {
  number: number;
  /** Absent where an outsider wrote it. */
  body?: string;
  reopened: boolean;
  /** Writers' comments, oldest first. */
  remarks: Remark[];
  /** The engine's and PLATE's own comments. */
  logs: Remark[];
}

export interface FollowUp {
  key: string;
  type: 'Feature' | 'Research' | 'Design';
  action: string;
  at: Instant;
}

export interface Contemplation {
  number: number;
  /** The comment that holds its latest answer, or 0. */
  answer: number;
  followUps: FollowUp[];
  missing: string[];
  /** Why only a person may close it. */
  reserved?: 'outsider' | 'reopened';
  closes: boolean;
}

const MOST_FOLLOW_UPS = 3;
const ACTION =
  /\b(needs? to|should|must|recommend|next steps?|let['’]s)\b|^(add|build|create|implement|research|investigate|explore|design) (?!is\b|was\b|shows?\b)/i;
const NO_ACTION = /\?$|^\[x\]|\b(not|no|never|nothing|neither|already)\b|n['’]t\b/i;

export function gapMarker(key: string): string {
  return `<!-- plate-goals-gap: ${key} -->`;
}

export function gapKeyIn(body: string): string | undefined {
  return /^<!-- plate-goals-gap: ([\w-]+) -->/m.exec(body)?.[1];
}

function typeOf(action: string): FollowUp['type'] {
  if (/\b(research|investigate|explore|find out)\b/i.test(action)) return 'Research';
  return /\b(design|architecture)\b/i.test(action) ? 'Design' : 'Feature';
}

/** A sentence that names an issue has its follow-up already. */
function followUpsOf(number: number, answers: readonly Reply[]): FollowUp[] {
  const all = answers.flatMap(({ text, at }) =>
    sentencesOf(text)
      .filter((one) => one.length > 20 && ACTION.test(one) && !NO_ACTION.test(one) && allReferences(one).length === 0)
      .map((action) => ({
        key: `q${number}-${digest(nameKey(action)).slice(0, 10)}`,
        type: typeOf(action),
        action,
        at,
      })),
  );
  return [...new Map(all.map((one) => [one.key, one])).values()].slice(0, MOST_FOLLOW_UPS);
}

/** What follows from a Question's answers, if it has any. `gaps` are the keys of the Goals page's present gaps. */
export function contemplate(question: Question, exists: Exists, gaps: ReadonlySet<string>): Contemplation | undefined {
  const { number, body, reopened, remarks, logs } = question;
  const signal = signalOf(body ?? '');
  const ticked = signal.criteria.length > 0 && signal.criteria.every((one) => one.ticked);
  // GitHub gives every repository a `question` label, for users who want help. A reply to one of those is no decision.
  const forms = body === undefined ? ['block'] : ticked ? ['block', 'headed', 'plain'] : ['block', 'headed'];
  const answers = repliesIn(remarks).filter(({ form }) => forms.includes(form));
  const logged = Math.max(0, ...logs.filter(isContemplation).map(({ id }) => id));
  const declared = answers.filter(({ form, actedOn }) => form !== 'plain' && !actedOn);
  const gap = gapKeyIn(body ?? '');
  const missing = unmet(signal, {
    answers: answers.map(({ text }) => text),
    followUps: followUpsOf(number, declared).length > 0 || answers.some(({ actedOn }) => actedOn),
    exists,
    mended: gap !== undefined && !gaps.has(gap),
  });
  const reserved = body === undefined ? 'outsider' : reopened ? 'reopened' : undefined;
  const closes = missing.length === 0 && !reserved;
  if (answers.length === 0 && !closes) return undefined;
  const fresh = declared.filter(({ id }) => id > logged);
  return { number, answer: answers.at(-1)?.id ?? 0, followUps: followUpsOf(number, fresh), missing, reserved, closes };
}
