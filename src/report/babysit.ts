import type { Remark } from '../core/babysit/feedback.js';
import { BABYSIT_MARKER, type Babysat, type Pushed, recordBlock, trailersOf } from '../core/babysit/record.js';
import { visibleText } from '../core/spec/markdown.js';
import { count, list, quote } from '../core/text.js';
import { fit, paragraphs } from './fit.js';
import { listSection } from './waits.js';

const BRIEF_BYTES = 40_000;
const BRIEF_REMARKS = 20;

/** A remark that stays open, and a clause that says why. */
export interface Left {
  remark: Remark;
  why: string;
}

function placeOf({ path, lines, comments }: Remark): string {
  if (path === undefined) return `the review by ${quote(comments[0]?.author ?? '', 50)}`;
  const [first, last] = lines ?? [0, 0];
  return quote(path, 100) + (first ? (first === last ? ` line ${first}` : ` lines ${first} to ${last}`) : '');
}

/** By its lines as they were first numbered, so that no push changes what our comment says. */
function firstPlaceOf(remark: Remark): string {
  return placeOf({ ...remark, lines: remark.origin?.lines });
}

function remarkText(remark: Remark): string {
  const said = remark.comments.map(({ author, body }) => `${quote(author)} wrote:\n\n${visibleText(body).trim()}`);
  return fit(paragraphs(`## Remark ${remark.key}, on ${placeOf(remark)}`, ...said), 8000);
}

/** As many remarks as one brief has room for. The rest wait for the next repair. */
export function briefable(remarks: readonly Remark[]): Remark[] {
  let room = BRIEF_BYTES;
  return remarks.slice(0, BRIEF_REMARKS).filter((remark) => (room -= Buffer.byteLength(remarkText(remark))) >= 0);
}

export function feedbackBrief(pull: number, title: string, remarks: readonly Remark[]): string {
  return paragraphs(
    `# Address the review of pull request #${pull}, ${quote(title)}`,
    "The working tree is the pull request's head, which is someone else's work. Make the smallest changes that the remarks below ask for, and no others. Leave alone a remark that is a question, that is unclear, or that you think is wrong.",
    'End your message with one line that lists the remarks that you have fully addressed, by the codes in their headings: `Addressed: code, code`, or `Addressed: none`.',
    ...remarks.map(remarkText),
  );
}

export function babysitMessage(pull: number, pushed: Pushed, conventional: boolean): string {
  const subject = pushed.by === 'repair' ? 'Address review feedback' : 'Apply review suggestions';
  return `${conventional ? `fix: ${subject.toLowerCase()}` : subject}\n\n${trailersOf(pull, pushed)}\n`;
}

/** `remarks` are those that are still open, which after a restart may be fewer than were addressed. */
export function pushedSentence({ by, done }: Pushed, remarks: readonly Remark[]): string {
  const places = list(remarks.filter(({ key }) => done.includes(key)).map(firstPlaceOf));
  const where = places && ` (${places})`;
  return by === 'suggestions'
    ? `Applied ${count(done.length, 'suggestion')}${where}.`
    : `Pushed a repair that passes the tests and addresses ${count(done.length, 'remark')}${where}.`;
}

export function babysitComment(record: Babysat, left: readonly Left[], identity: string): string {
  const pushed = record.done.length > 0 || record.history.some((sentence) => sentence.startsWith('Pushed'));
  const text = paragraphs(
    ...listSection('Done about review feedback', record.history),
    ...listSection(
      'Left for a person',
      left.map(({ remark, why }) => `On ${firstPlaceOf(remark)}: ${why}.`),
    ),
    pushed && 'Pull before you push again.',
    pushed &&
      identity === 'github-actions[bot]' &&
      'GitHub holds CI on commits that a workflow pushes: approve its runs.',
    'Label this pull request `driver:human` to keep the engine off its branch.',
  );
  return `${BABYSIT_MARKER}\n${fit(text, 30_000)}\n\n${recordBlock(record)}`;
}
