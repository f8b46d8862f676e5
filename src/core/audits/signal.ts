import { type Exists, spannedPaths } from '../goals/cited.js';
import { entries, filled, listItems, parseBody, section } from '../spec/markdown.js';
import { allReferences } from '../spec/references.js';
import { sentencesOf } from './answers.js';

/** The two signals of the Questions that the engine opens. */
export const ANSWERED = 'Someone with write access has answered here';
export const PAGE_MENDED = 'The Goals page no longer has this gap';

export interface Criterion {
  text: string;
  ticked: boolean;
}

export interface Signal {
  criteria: Criterion[];
  /** The files that its "Required git artifact" names, of which one must exist. */
  artifacts: string[];
}

export interface Evidence {
  answers: readonly string[];
  followUps: boolean;
  exists: Exists;
  /** Whether the gap that the Question was opened for has left the Goals page. */
  mended: boolean;
}

/** The form's text fields are often filled with bare paths. */
function pathsIn(text: string): string[] {
  const bare = text.split(/[\s,;()]+/).filter((word) => /^[\w.-]+\/[\w./-]+\.[a-z]\w*\.?$/i.test(word));
  return spannedPaths([text, ...bare.map((word) => `\`${word.replace(/\.$/, '')}\``)].join(' '));
}

export function signalOf(body: string): Signal {
  const tokens = parseBody(body.replaceAll('_No response_', ''));
  const signal = section(tokens, /^answer signals?$/i);
  const items = listItems(signal).filter(({ text }) => text !== '');
  const prose = filled(signal) ? [{ text: entries(signal).join(' '), ticked: false }] : [];
  return {
    criteria: (items.length > 0 ? items : prose).map(({ text, ticked }) => ({ text, ticked })),
    artifacts: pathsIn(filled(section(tokens, /^required git artifacts?$/i))),
  };
}

const UNSURE =
  /\?$|\b(not yet|not sure|no idea|unsure|undecided|unknown|tbd|(do not|don['’]t) know|(has|have)(n['’]t| not) (been )?(decided|chosen))\b|\b(no|not|nothing)\b.{0,80}\byet\b/i;

function wordsOf(text: string): string[] {
  return [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu))];
}

/** The sentences that settle something: a question or a doubt repeats the signal's words, and meets nothing. */
function settled(answers: readonly string[]): string {
  const sentences = answers.flatMap(sentencesOf).filter((sentence) => !UNSURE.test(sentence));
  return sentences.join(' ').toLowerCase();
}

/** PLATE's rule is that half of an item's words appear in the answers. A file that the item names must also exist. */
function isMet({ text, ticked }: Criterion, said: string, { followUps, exists, mended }: Evidence): boolean {
  if (ticked) return true;
  if (text === PAGE_MENDED) return mended;
  if (said === '') return false;
  if (text === ANSWERED) return true;
  if (!pathsIn(text).every((path) => exists(path.replace(/\/$/, '')))) return false;
  if (/\bfollow[- ]?ups?\b/i.test(text) && (followUps || allReferences(said).length > 0)) return true;
  const words = wordsOf(text);
  return words.filter((word) => said.includes(word)).length >= Math.max(1, Math.floor(words.length / 2));
}

/** What a Question still lacks. One without a signal needs only an answer. */
export function unmet({ criteria, artifacts }: Signal, evidence: Evidence): string[] {
  const said = settled(evidence.answers);
  const wanted = criteria.length > 0 ? criteria : [{ text: ANSWERED, ticked: false }];
  const committed = artifacts.length === 0 || artifacts.some((path) => evidence.exists(path.replace(/\/$/, '')));
  return [
    ...wanted.filter((one) => !isMet(one, said, evidence)).map(({ text }) => text),
    ...(committed ? [] : [`${artifacts.join(' or ')} is committed`]),
  ];
}
