import { Lexer, type MarkedToken, type Token, walkTokens } from 'marked';

const CODE = /(```[\s\S]*?```|`[^`\n]+`)/.source;
const HIDDEN = new RegExp(`${CODE}|<!--[\\s\\S]*?(?:-->|$)|!\\[[^\\]\\n]{0,1000}\\](?=[([])|<img\\b[^<>]*>`, 'gi');

/** A body as its reader on GitHub sees it: no comments, alt text or invisible characters. */
export function visibleText(body: string): string {
  return body
    .replace(/\r\n?/g, '\n')
    .replace(/\u00a0/g, ' ')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(HIDDEN, (_, code: string | undefined) => code ?? '');
}

export function parseBody(body: string): Token[] {
  return Lexer.lex(visibleText(body));
}

/** What stands under a heading, up to the next one of its level. Empty headings are template leftovers, and end nothing. */
export function section(tokens: readonly Token[], name: RegExp): Token[] {
  const headings = (tokens as MarkedToken[]).flatMap((token, index) => {
    const title = token.type === 'heading' ? token.text.replace(/[^\p{L}\p{N}]+/gu, ' ').trim() : '';
    return token.type === 'heading' && title ? [{ index, title, depth: token.depth }] : [];
  });
  const start = headings.find(({ title }) => name.test(title));
  if (!start) return [];
  const end = headings.find(({ index, depth }) => index > start.index && depth <= start.depth);
  return tokens.slice(start.index + 1, end?.index);
}

export function source(tokens: readonly Token[]): string {
  return tokens
    .filter((token) => token.type !== 'hr')
    .map((token) => token.raw)
    .join('')
    .replace(/^#+\s*$/gm, '')
    .trim();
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
        .replace(/^\[[ x]\]/i, '')
        .replace(/\*\*([^*/]+)\*\*/g, '$1')
        .trim(),
    )
    .filter(Boolean);
}

/** The value of a `Name: value` entry. */
export function field(tokens: readonly Token[], name: string): string {
  const prefix = new RegExp(`^${name}\\s*:\\s*`, 'i');
  return (
    entries(tokens)
      .find((entry) => prefix.test(entry))
      ?.replace(prefix, '') ?? ''
  );
}

export function codeBlocks(tokens: Token[]): { language: string; text: string }[] {
  const blocks: { language: string; text: string }[] = [];
  void walkTokens(tokens, (any) => {
    const token = any as MarkedToken;
    if (token.type === 'code') blocks.push({ language: token.lang?.toLowerCase() ?? '', text: token.text });
  });
  return blocks;
}

/** The numbers of `#12` references to this repository. */
export function references(text: string): number[] {
  return [...text.matchAll(/(?<![\w/-])#(\d{1,9})\b/g)].map((match) => Number(match[1]));
}
