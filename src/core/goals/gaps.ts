import { digest, quote } from '../text.js';
import { deadPaths, type Exists } from './cited.js';
import { type Goals, SECTIONS } from './goals.js';

/** Something that the Goals page leaves unknown. */
export interface Gap {
  kind: 'missing-section' | 'dead-evidence' | 'open-question' | 'unsupported-outcome';
  /** The same for as long as it is the same gap. */
  key: string;
  /** Plain text, which may be other people's. */
  question: string;
  /** One sentence, in which other people's text is already quoted. */
  message: string;
  /** The smallest action that would clear it. */
  fix: string;
}

/** A page may have no open questions, and `goals-refresh` writes its current state. */
const EXPECTED = {
  mission: 'Why does this project exist, and for whom?',
  principles: 'Which principles settle hard decisions here?',
  success: 'Which outcomes would show that this project has succeeded?',
} as const;

export function isGapKey(key: string): boolean {
  return isPageFault(key) || /^goals-(question|outcome)-/.test(key);
}

/** Whether a gap ends with a change to the page, where the others end with an answer. */
export function isPageFault(key: string): boolean {
  return /^goals-(mission$|principles$|success$|evidence-)/.test(key);
}

function missingSections({ path, sections }: Goals): Gap[] {
  return (Object.keys(EXPECTED) as (keyof typeof EXPECTED)[])
    .filter((name) => !sections[name])
    .map((name) => ({
      kind: 'missing-section',
      key: `goals-${name}`,
      question: EXPECTED[name],
      message: `\`${path}\` says nothing under "${SECTIONS[name].title}".`,
      fix: `Write that section, under the heading \`## ${SECTIONS[name].title}\`.`,
    }));
}

function deadEvidence({ path, sections }: Goals, exists: Exists): Gap[] {
  return deadPaths(sections.state, path, exists).map((dead) => ({
    kind: 'dead-evidence',
    key: `goals-evidence-${digest(dead).slice(0, 10)}`,
    question: `What replaces ${dead} as evidence for the Goals?`,
    message: `\`${path}\` cites ${quote(dead)} as evidence, which does not exist.`,
    fix: 'Correct the reference, or remove the claim that rests on it.',
  }));
}

function openQuestions({ path, questions }: Goals): Gap[] {
  return questions
    .filter(({ tracked }) => !tracked)
    .map(({ id, text }) => ({
      kind: 'open-question',
      key: `goals-question-${id}`,
      question: text,
      message: `\`${path}\` asks ${quote(text, 500)} and names no issue for it.`,
      fix: 'Answer it, or name its issue beside it.',
    }));
}

/** The gaps that take no judgement to see. Without `exists`, evidence is not checked. */
export function gapsOf(goals: Goals, exists?: Exists): Gap[] {
  return [...missingSections(goals), ...(exists ? deadEvidence(goals, exists) : []), ...openQuestions(goals)];
}
