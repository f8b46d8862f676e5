import type { Blocked } from '../ledger/item.js';
import { oneLine } from '../text.js';
import { type Marker, readMarker, withoutMarker } from './marker.js';

/** How much of a message is kept, in characters and entries. It goes into the ledger, which is small. */
export const LIMITS = { question: 300, options: 4, option: 120, context: 300, findings: 3, finding: 200 };

/** The structured parts of an agent's final message. */
export interface Message {
  marker?: Marker;
  blocked?: Blocked;
  revealed: string[];
  /** A root cause that the agent says it has newly found. */
  diagnosis?: string;
}

const NEEDS_INPUT = /^[\s#>*`_]*NEEDS_INPUT[\s*`_:]*$/;
const FIELD = /^[\s#*_-]*(trace|question|options|context|revealed|diagnosis)[*_]*\s*(?::[*_]*|$)\s*(.*)$/i;
const BULLET = /^\s*(?:[-*+•]|\d+[.)]|[a-z]\))\s+/i;
const FENCE = /^\s*(```|~~~)/;
const NOTHING = /^\W*(nothing|none|n\/a)\b(\s*[\p{Pd}.,;:(].*)?$/iu;

/** The entries of the last field with a name: what follows its colon, then each bullet. Other lines continue an entry. */
function field(lines: readonly string[], name: string): string[] {
  const start = lines.findLastIndex((line) => FIELD.exec(line)?.[1]?.toLowerCase() === name);
  if (start < 0) return [];
  const first = FIELD.exec(lines[start] ?? '')?.[2] ?? '';
  /** The lines of each that are not blank. */
  const entries = [[first].filter(Boolean)];
  let gap = false;
  for (const line of lines.slice(start + 1)) {
    if (FIELD.test(line) || NEEDS_INPUT.test(line) || FENCE.test(line)) break;
    if (BULLET.test(line)) entries.push([line.replace(BULLET, '')].filter(Boolean));
    else if (gap && line.trim() && entries.some(({ length }) => length > 0)) break;
    else if (line.trim()) entries.at(-1)?.push(line.trim());
    gap = !line.trim();
  }
  return entries.map((entry) => entry.join(' ').trim()).filter(Boolean);
}

function readBlocked(lines: readonly string[]): Blocked | undefined {
  const start = lines.findLastIndex((line) => NEEDS_INPUT.test(line));
  if (start < 0) return undefined;
  const block = lines.slice(start + 1);
  const listed = field(block, 'options');
  const options = listed.length === 1 ? (listed[0] ?? '').replace(/^\[(.*)\]$/, '$1').split(/\s\|\s|;\s/) : listed;
  const question = field(block, 'question').join(' ') || block.join(' ').trim() || 'The agent named no question.';
  return {
    question: oneLine(question, LIMITS.question),
    options: options.slice(0, LIMITS.options).map((option) => oneLine(option, LIMITS.option)),
    context: oneLine(field(block, 'context').join(' '), LIMITS.context),
  };
}

/** A message with no structured part means no question, no findings and no further pass. */
export function readMessage(text: string): Message {
  const lines = withoutMarker(text).split(/\r?\n/);
  return {
    marker: readMarker(text),
    blocked: readBlocked(lines),
    revealed: field(lines, 'revealed')
      .filter((entry) => !NOTHING.test(entry))
      .slice(0, LIMITS.findings)
      .map((entry) => oneLine(entry, LIMITS.finding)),
    diagnosis: oneLine(field(lines, 'diagnosis').join(' '), LIMITS.context) || undefined,
  };
}
