import type { Lines, Remark } from './feedback.js';

/** For the lines that one suggestion replaces, and for those that it puts there. */
const MOST_LINES = 20;
const MOST_CHARACTERS = 4000;
const CONTEXT = 2;

/**
 * The lines of each `suggestion` block that a reader of the comment sees. The Markdown parser will not do here: it
 * rewrites tabs, and cannot tell one empty line from none, which deletes.
 */
export function suggestionsIn(body: string): string[][] {
  const found: string[][] = [];
  let open: { fence: string; indent: RegExp; lines?: string[] } | undefined;
  let hidden = false;
  for (const line of body.split(/\r\n?|\n/)) {
    const [, indent = '', fence = '', info = ''] = /^( {0,3})(`{3,}|~{3,})(.*)$/.exec(line) ?? [];
    if (open && fence.startsWith(open.fence) && !info.trim()) {
      if (open.lines) found.push(open.lines);
      open = undefined;
    } else if (open) open.lines?.push(line.replace(open.indent, ''));
    else if (fence && !hidden && !info.includes('`'))
      open = {
        fence,
        indent: new RegExp(`^ {0,${indent.length}}`),
        lines: info.trim() === 'suggestion' ? [] : undefined,
      };
    else if (/<!--|-->/.test(line)) hidden = line.lastIndexOf('<!--') > line.lastIndexOf('-->');
  }
  return found;
}

export function suggests({ comments }: Remark): boolean {
  return suggestionsIn(comments.at(-1)?.body ?? '').length > 0;
}

/** A suggestion's file on the head, and on the commit that it was written for. Absent, it is not there as plain text. */
export interface Texts {
  now?: string;
  then?: string;
}

export interface Edit {
  remark: Remark;
  path: string;
  lines: Lines;
  replacement: string[];
}

/** Without their endings, or a byte-order mark. */
function linesOf(text: string): string[] {
  return text
    .replace(/^\ufeff/, '')
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
}

function same(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((line, index) => line === b[index]);
}

/** What a remark's suggestion does, or why it is not safe to apply. */
export function editOf(remark: Remark, { now, then }: Texts): Edit | string {
  const { path, lines, origin, comments } = remark;
  const [replacement, ...others] = suggestionsIn(comments.at(-1)?.body ?? '');
  if (!replacement || others.length > 0) return 'it offers more than one suggestion';
  if (path === undefined || !lines) return 'it is not on lines that the branch has';
  const [first, last] = lines;
  const text = replacement.join('\n');
  if (Math.max(last - first + 1, replacement.length) > MOST_LINES || text.length > MOST_CHARACTERS)
    return `it is larger than ${MOST_LINES} lines or ${MOST_CHARACTERS} characters`;
  if (/[\p{Bidi_Control}\u200b\u2060\u{e0000}-\u{e007f}\0]/u.test(text)) return 'it holds invisible characters';
  if (now === undefined) return 'its file is not plain UTF-8 text';
  const current = linesOf(now);
  const around = (all: readonly string[], [from, to]: Lines): string[] =>
    all.slice(Math.max(0, from - 1 - CONTEXT), to + CONTEXT);
  if (!origin?.lines || then === undefined || first < 1 || last < first || last > current.length)
    return 'its lines cannot be found';
  if (!same(around(current, lines), around(linesOf(then), origin.lines))) return 'the code there has changed since';
  const there = current.slice(first - 1, Math.max(last, first - 1 + replacement.length));
  return same(there, replacement) ? 'the file already reads so' : { remark, path, lines, replacement };
}

/** Suggestions that share a line are alternatives, between which only a person can choose. Identical ones agree. */
export function isContested(edit: Edit, all: readonly Edit[]): boolean {
  return all.some(
    ({ path, lines, replacement }) =>
      path === edit.path &&
      lines[0] <= edit.lines[1] &&
      edit.lines[0] <= lines[1] &&
      !(lines.join() === edit.lines.join() && same(replacement, edit.replacement)),
  );
}

/** Makes uncontested edits to one file, keeping its byte-order mark, its line endings and how it ends. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  const usual = /\r?\n/.exec(text)?.[0] ?? '\n';
  const closed = text.endsWith('\n');
  const all = (text.slice(mark.length) + (closed ? '' : usual)).split(/(?<=\n)/);
  const distinct = [...new Map(edits.map((edit) => [edit.lines[0], edit])).values()];
  for (const { lines, replacement } of distinct.sort((a, b) => b.lines[0] - a.lines[0])) {
    const ending = all[lines[0] - 1]?.endsWith('\r\n') ? '\r\n' : '\n';
    all.splice(lines[0] - 1, lines[1] - lines[0] + 1, ...replacement.map((line) => line + ending));
  }
  return mark + (closed ? all.join('') : all.join('').replace(/\r?\n$/, ''));
}
