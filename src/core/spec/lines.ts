/** One line of a body exactly as it was typed, so that an edit can leave every other line alone. */
export interface Line {
  text: string;
  /** Its own line break; none on the last. */
  end: string;
  /** Prose, a code fence's own line, code, or the inside of a comment. */
  is: 'prose' | 'fence' | 'code' | 'hidden';
}

export type Range = [start: number, end: number];

export function splitLines(body: string): Line[] {
  let fence: string | undefined;
  let hidden = false;
  return [...body.matchAll(/([^\r\n]*)(\r\n?|\n|$)/g)]
    .filter(([whole]) => whole !== '')
    .map(([, text = '', end = '']): Line => {
      const mark = hidden ? undefined : /^\s*(`{3,}|~{3,})/.exec(text)?.[1];
      if (mark && (!fence || mark.startsWith(fence))) {
        fence = fence ? undefined : mark;
        return { text, end, is: 'fence' };
      }
      if (fence) return { text, end, is: 'code' };
      const is = hidden ? 'hidden' : 'prose';
      const [opens, closes] = [text.lastIndexOf('<!--'), text.lastIndexOf('-->')];
      if (opens !== closes) hidden = opens > closes;
      return { text, end, is };
    });
}

/** The body with a range of its lines replaced. New lines end as the body's own do. */
export function splice(lines: readonly Line[], range: Range, texts: readonly string[]): string {
  return spliceAll(lines, [[range, texts]]);
}

/** The same for several ranges, in order and apart. */
export function spliceAll(lines: readonly Line[], changes: readonly [Range, readonly string[]][]): string {
  const usual = lines.find((line) => line.end)?.end ?? '\n';
  const resumes = [0, ...changes.map(([[, end]]) => end)];
  const all = [
    ...changes.flatMap(([[start], texts], nth) => [
      ...lines.slice(resumes[nth], start),
      ...texts.map((text) => ({ text, end: '' })),
    ]),
    ...lines.slice(resumes.at(-1)),
  ];
  const last = lines.at(-1)?.end ?? '';
  return all.map((line, index) => line.text + (index === all.length - 1 ? last : line.end || usual)).join('');
}

function headingOf({ text, is }: Line): { depth: number; title: string } | undefined {
  const [, marks, rest = ''] = (is === 'prose' && /^ {0,3}(#{1,6})\s(.*)/.exec(text)) || [];
  const title = (rest.split('<!--')[0] ?? '').replace(/[^\p{L}\p{N}]+/gu, ' ').trim();
  return marks && title ? { depth: marks.length, title } : undefined;
}

/** The lines under a heading, up to the next one of its level. */
export function sectionRange(lines: readonly Line[], name: RegExp): Range | undefined {
  const headings = lines.map(headingOf);
  const start = headings.findIndex((heading) => heading && name.test(heading.title));
  const depth = headings[start]?.depth;
  if (!depth) return undefined;
  const end = headings.findIndex((heading, index) => index > start && heading && heading.depth <= depth);
  return [start + 1, end < 0 ? lines.length : end];
}

export const BULLET = /^ {0,3}(?:\d+[.)]|[-*+])[ \t]+/;

/** Each top-level list item in a range, with the indented lines that continue it. */
export function itemRanges(lines: readonly Line[], [start, end]: Range): Range[] {
  const items: Range[] = [];
  let indent = 0;
  for (const [offset, { text, is }] of lines.slice(start, end).entries()) {
    const index = start + offset;
    const open = items.at(-1);
    const depth = text.search(/\S/);
    if (open?.[1] === index && depth > indent + 1) open[1]++;
    else if (is === 'prose' && BULLET.test(text)) {
      items.push([index, index + 1]);
      indent = depth;
    }
  }
  return items;
}

export function withoutSections(body: string, ...names: RegExp[]): string {
  return names.reduce((text, name) => {
    const lines = splitLines(text);
    const range = sectionRange(lines, name);
    return range ? splice(lines, range, []) : text;
  }, body);
}
