const FENCE = /^[ \t]*(?:`{3,}(?=[^`\n]*$)|~{3,})/;
const BREAK = /\n[ \t]*(?=\n|<[a-z/])/;
/** What opens or closes code, hidden text or a paragraph. */
const MARK = new RegExp(`(${FENCE.source})|${BREAK.source}|${/\\[\\`[\]!]|`+|<!--|<img\b|!?\[|\]/.source}`, 'gim');
const HIDDEN = /<!--[^]*?(?:-->|$)|<img\b(?:"[^"]*"|'[^']*'|[^<>"'])*>|<img\b[^<>]*>/iy;
/** A link that is defined only to hold a comment, as in `[//]: # (…)`. */
const DEFINITION = /(?<=^ {0,3})\[[^[\]\n]+\]: ?(?:#|<>) .*/my;

function matchAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

/** The block that a fence opens, if it is closed, its first line hides nothing, and no line could have left its list. */
function blockAt(text: string, index: number, opening: string): string | undefined {
  const fence = opening.trimStart();
  const indent = opening.length - fence.length;
  const line = `[ \\t]*\\n|(?![ \\t]*\\n)[ \\t]{${indent}}[^\\n]*\\n`;
  const closing = `[ \\t]{${indent},${indent + 3}}${fence.charAt(0)}{${fence.length},}[ \\t]*(?=\\n|$)`;
  return matchAt(new RegExp(`[^\\n<[]*\\n(?:${line})*?${closing}`, 'y'), text, index);
}

function spanAt(text: string, index: number, { length }: string): string | undefined {
  return matchAt(new RegExp(`\`{${length}}.*?[^\`\\n]\`{${length}}(?!\`)`, 'y'), text, index);
}

/**
 * Code shows everything. But after a stray backtick or fence, or in HTML, what looks like code may be none to GitHub,
 * so there it is not spared. The Markdown parser would know, but takes quadratic time over inline markup.
 */
function withoutHidden(text: string): string {
  const parts: string[] = [];
  /** For each open bracket, its place among the parts if it begins an image. */
  let brackets: (number | undefined)[] = [];
  const sure = { spans: true, blocks: true, outsideHtml: !/^[ \t]*<[a-z/]/i.test(text) };
  const marks = new RegExp(MARK);
  let from = 0;
  for (let found = marks.exec(text); found; found = marks.exec(text)) {
    const { 0: mark, 1: fence, index } = found;
    parts.push(text.slice(from, index));
    const hidden = matchAt(mark === '[' ? DEFINITION : HIDDEN, text, index);
    let code: string | undefined;
    if (fence) {
      code = sure.blocks && sure.outsideHtml ? blockAt(text, index, fence) : undefined;
      sure.blocks = sure.spans = code !== undefined;
    } else if (mark.startsWith('`')) {
      code = sure.spans && sure.outsideHtml ? spanAt(text, index, mark) : undefined;
      sure.spans = code !== undefined;
    } else if (mark.startsWith('\n')) {
      sure.outsideHtml = text[index + mark.length] === '\n';
      if (sure.outsideHtml) [brackets, sure.spans] = [[], true];
    } else if (mark === '![' || (mark === '[' && !hidden)) brackets.push(mark === '[' ? undefined : parts.length);
    const image = mark === ']' ? brackets.pop() : undefined;
    marks.lastIndex = from = index + (hidden ?? code ?? mark).length;
    // The line that a comment ends on may be HTML to its end.
    if (hidden && text[from] !== '\n') sure.spans = false;
    if (image !== undefined && /[([]/.test(text.charAt(from))) parts.length = image;
    else if (!hidden) parts.push(code ?? mark);
  }
  return parts.join('') + text.slice(from);
}

/** A body as its reader on GitHub sees it: no comments, alt text or invisible characters. */
export function visibleText(body: string): string {
  return withoutHidden(
    body
      .replace(/\r\n?/g, '\n')
      .replace(/\u00a0/g, ' ')
      // A backslash before an invisible character escapes nothing, and must not begin to once that is gone.
      .replace(/\\(?:\\|\p{Default_Ignorable_Code_Point}+(?=[\\`[\]!]))/gu, '\\\\')
      .replace(/\p{Default_Ignorable_Code_Point}/gu, ''),
  );
}
