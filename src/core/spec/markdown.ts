import { Lexer, type MarkedToken, type Token } from 'marked';
import { remembered } from '../remember.js';
import { visibleText } from './visible.js';
import { isFilled } from './wording.js';

export { visibleText };

/** The parser recurses into each quotation or list that a line opens, so a line may open only a few. */
const NESTING = /^((?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]))){6}[ \t]*)(?=[-*+>\d])/gm;
/** It also reads an item's lines once for each list that they are in, so a line this far in opens none. */
const INDENTED = /^([ \t]{48,})(?=[-*+>]|\d{1,9}[.)])/gm;
const LONGEST_RUN = 500;
const BOLD_LINE = /^(?:\*\*|__)([^*_\n]{1,80})(?:\*\*|__):?\s*$/;

export interface Heading {
  /** Its place among the tokens. */
  index: number;
  /** Its words, without emoji, numbering or punctuation. */
  title: string;
  text: string;
  depth: number;
}

/** Blocks only: nothing here needs inline markup, and parsing it takes quadratic time on hostile text. */
export function blocksOf(text: string): Token[] {
  return new Lexer({ gfm: false }).blockTokens(text, []);
}

/** The same lines, with the marks escaped that would nest too deep. `blocksOf` is safe only on such text. */
export function shallow(text: string): string {
  return text.replace(NESTING, '$1\\').replace(INDENTED, '$1\\');
}

/** The parser copies a list item for each unindented line that continues it, so a blank line ends each long run of lines. */
function inRuns(text: string): string {
  let lines = 0;
  return text.replace(/\n(?=(\S)?)(\n)?/g, (ending, unindented?: string, blank?: string) => {
    lines = blank ? 0 : lines + 1;
    if (lines < LONGEST_RUN || !unindented) return ending;
    lines = 0;
    return '\n\n';
  });
}

export function parseBody(body: string): Token[] {
  return blocksOf(inRuns(shallow(visibleText(body))));
}

/** An issue's body is read once for its links and again for its spec. */
export const parsedBodyOf = remembered(({ body }: { readonly body: string }): readonly Token[] => parseBody(body));

/** A bold line is a heading of the lowest level. Empty headings are template leftovers, and are left out. */
export const headings = remembered((tokens: readonly Token[]): readonly Heading[] => {
  return (tokens as MarkedToken[]).flatMap((token, index) => {
    const bold = token.type === 'paragraph' ? BOLD_LINE.exec(token.text)?.[1] : undefined;
    const { text = '', depth } = token.type === 'heading' ? token : { text: bold, depth: 7 };
    const title = text
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .replace(/^[\d ]+(?=\p{L})/u, '')
      .trim();
    return title ? [{ index, title, text, depth }] : [];
  });
});

/** What stands under a heading, up to the next one of its level. */
export function section(tokens: readonly Token[], name: RegExp): Token[] {
  const all = headings(tokens);
  const start = all.find(({ title }) => name.test(title));
  if (!start) return [];
  const end = all.find(({ index, depth }) => index > start.index && depth <= start.depth);
  return tokens.slice(start.index + 1, end?.index);
}

export function source(tokens: readonly Token[]): string {
  return tokens
    .filter((token) => token.type !== 'hr')
    .map((token) => token.raw)
    .join('')
    .replace(/^#+[ \t]*$/gm, '')
    .trim();
}

/** The source, or nothing if it holds only a template's blanks. */
export function filled(tokens: readonly Token[]): string {
  const text = source(tokens);
  return isFilled(text) ? text : '';
}

/** The own text of every list item and each line of every paragraph, in order, without checkboxes or bold marks. */
export function entries(tokens: readonly Token[]): string[] {
  return (tokens as MarkedToken[])
    .flatMap((token) => {
      if (token.type === 'paragraph') return token.text.split('\n');
      if (token.type === 'text') return token.text.replaceAll('\n', ' ');
      return token.type === 'list' ? token.items.flatMap((item) => entries(item.tokens)) : [];
    })
    .map((text) =>
      text
        .replace(/^\[[ x]\](?!\()/i, '')
        .replace(/\*\*([^*/]+)\*\*/g, '$1')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .filter(Boolean);
}

/** The top-level items of the lists, each with all that is nested in it. */
export function listItems(tokens: readonly Token[]): { text: string; ticked: boolean; ordered: boolean }[] {
  return (tokens as MarkedToken[]).flatMap((list) =>
    (list.type === 'list' ? list.items : []).map((item) => ({
      text: entries(item.tokens).join(' '),
      ticked: /^\s*\S+\s+\[x\]/i.test(item.raw),
      ordered: list.type === 'list' && list.ordered,
    })),
  );
}

/** The value of a `Name: value` entry. */
export function field(tokens: readonly Token[], name: string): string {
  const prefix = new RegExp(`^${name} ?: ?`, 'i');
  return (
    entries(tokens)
      .find((entry) => prefix.test(entry))
      ?.replace(prefix, '') ?? ''
  );
}

export function codeBlocks(tokens: readonly Token[]): { language: string; text: string }[] {
  return (tokens as MarkedToken[]).flatMap((token) => {
    if (token.type === 'code') return { language: token.lang?.toLowerCase() ?? '', text: token.text };
    if (token.type === 'blockquote') return codeBlocks(token.tokens);
    return token.type === 'list' ? token.items.flatMap((item) => codeBlocks(item.tokens)) : [];
  });
}
