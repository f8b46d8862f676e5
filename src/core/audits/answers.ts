import { markerKey } from '../markers.js';
import { visibleText } from '../spec/markdown.js';
import type { Instant } from '../time.js';

export interface Remark {
  id: number;
  at: Instant;
  body: string;
}

export interface Reply {
  /** Its comment's. */
  id: number;
  at: Instant;
  text: string;
  /** `block` is PLATE's, and `headed` starts with "Answer:". A `plain` comment may be mere talk. */
  form: 'block' | 'headed' | 'plain';
  /** Whether its block says that issues have already been made from it. */
  actedOn: boolean;
}

export const CONTEMPLATION_BEGIN = '<!-- PLATE-CONTEMPLATION:BEGIN -->';
export const CONTEMPLATION_END = '<!-- PLATE-CONTEMPLATION:END -->';

const BLOCK = /^ {0,3}<!-- *PLATE-ANSWER:BEGIN *-->/im;
const BLOCK_END = /<!-- *PLATE-ANSWER:END *-->/i;
const FIELD =
  /^[*_]*(question|answered by|timestamp|session|source|revision of|answer|agent actions triggered)[*_]*:[*_]* */im;
const HEADED = /^(?:#+ *answer *:?\s*\n|[#*_ ]*answer[*_]* *:[*_]*)/i;

/** What its author says in their own voice: a quotation may be anybody's. */
function ownWords(body: string): string {
  let fence: string | undefined;
  const lines = body.split(/\r\n?|\n/).filter((line) => {
    const mark = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    const within = fence !== undefined || mark !== undefined;
    if (mark) fence = fence === undefined ? mark : mark.startsWith(fence) ? undefined : fence;
    return !within && !/^\s*>/.test(line);
  });
  return lines.join('\n');
}

function fieldsOf(block: string): Map<string, string> {
  const parts = (block.split(BLOCK_END)[0] ?? '').split(FIELD);
  const fields = new Map<string, string>();
  for (let index = 1; index < parts.length; index += 2) {
    const [name = '', value = ''] = parts.slice(index, index + 2);
    // Within the answer, a line such as "Source: the survey" is part of it.
    const inner = fields.has('answer') && !/^(agent actions|revision)/i.test(name);
    if (inner) fields.set('answer', `${fields.get('answer') ?? ''}${name}: ${value}`);
    else fields.set(name.toLowerCase(), value);
  }
  return fields;
}

export function isContemplation({ body }: Remark): boolean {
  return ownWords(body).includes(CONTEMPLATION_BEGIN);
}

/** The replies in writers' comments, oldest first, without those that a later one revises. */
export function repliesIn(remarks: readonly Remark[]): Reply[] {
  let replies: Reply[] = [];
  for (const remark of remarks) {
    const { id, at, body } = remark;
    if (markerKey(body) || isContemplation(remark) || /^[ \t]*\/plate\b/im.test(body)) continue;
    const [outside = '', ...blocks] = ownWords(body).split(BLOCK);
    for (const fields of blocks.map(fieldsOf)) {
      const revises = fields.get('revision of')?.trim() ?? '';
      if (!/^(none|n\/a|null|-|)$/i.test(revises)) {
        const named = replies.find((one) => revises.match(/\d+/g)?.includes(String(one.id)));
        const revised = named ?? replies.findLast(({ form }) => form !== 'plain');
        replies = replies.filter((one) => one !== revised);
      }
      const actedOn = /#\d/.test(fields.get('agent actions triggered') ?? '');
      replies.push({ id, at, text: visibleText(fields.get('answer') ?? '').trim(), form: 'block', actedOn });
    }
    const text = blocks.length > 0 ? '' : visibleText(outside).trim();
    const form = HEADED.test(text) ? 'headed' : 'plain';
    replies.push({ id, at, text: text.replace(HEADED, '').trim(), form, actedOn: false });
  }
  return replies.filter(({ text }) => text !== '');
}

export function sentencesOf(text: string): string[] {
  return text
    .split(/\n\s*\n|\n(?=[ \t]*(?:[-*+]|\d+[.)]) )|(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+/)
    .map((sentence) =>
      sentence
        .replace(/^\s*(?:[-*+]|\d+[.)]) +(?:\[ \] )?/, '')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .filter(Boolean);
}
