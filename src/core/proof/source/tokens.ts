import jsTokens from 'js-tokens';
import { languageOf } from '../files.js';

/** A piece of source. Comments and spacing are left out, so reformatting and commenting out both show. */
export interface Token {
  kind: 'word' | 'string' | 'number' | 'mark';
  /** A string has no quotes or escapes here. */
  text: string;
  start: number;
  end: number;
  /** Its column, if it is the first on its line. */
  indent?: number;
}

type Piece = [kind: Token['kind'] | undefined, raw: string];

const JS_KINDS: [RegExp, Token['kind']][] = [
  [/Identifier/, 'word'],
  [/String|Template|Regular/, 'string'],
  [/Numeric/, 'number'],
  [/Punctuator/, 'mark'],
];

function jsPieces(path: string, text: string): Piece[] {
  return [...jsTokens(text, { jsx: path.endsWith('x') })].map(({ type, value }) => [
    JS_KINDS.find(([pattern]) => pattern.test(type))?.[1],
    value,
  ]);
}

const grammar = (comment: RegExp, string: RegExp): RegExp =>
  new RegExp(
    `(${comment.source}|\\s+)|(${string.source})|(\\d[\\w.]*)|([\\p{L}_$][\\p{L}\\p{N}_$]*)|[=!<>]=|&&|\\|\\||[^]`,
    'gu',
  );
const HASHED = grammar(
  /#.*/,
  /[rbfRBF]{0,2}(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?)/,
);
const SLASHED = grammar(/\/\/.*|\/\*[^]*?(?:\*\/|$)/, /r#"[^]*?(?:"#|$)|"(?:\\[^]|[^"\\])*"?|`[^`]*`|'\\?.'/);

function otherPieces(path: string, text: string): Piece[] {
  return [...text.matchAll(/\.(py|rb|sh|bats|exs)$/.test(path) ? HASHED : SLASHED)].map(
    ([raw, space, string, number, word]) => [
      space ? undefined : string ? 'string' : number ? 'number' : word ? 'word' : 'mark',
      raw,
    ],
  );
}

function unquoted(raw: string): string {
  return raw.replace(/^[a-z]{0,2}("""|'''|["'`])|("""|'''|["'`])$/gi, '').replace(/\\(["'`])/g, '$1');
}

export function tokensOf(path: string, text: string): Token[] {
  const tokens: Token[] = [];
  let start = 0;
  let lineStart: number | undefined = 0;
  for (const [kind, raw] of languageOf(path) === 'js' ? jsPieces(path, text) : otherPieces(path, text)) {
    const end = start + raw.length;
    if (kind) {
      const indent = lineStart === undefined ? undefined : start - lineStart;
      tokens.push({ kind, text: kind === 'string' ? unquoted(raw) : raw, start, end, indent });
      lineStart = undefined;
    } else if (raw.includes('\n')) lineStart = start + raw.lastIndexOf('\n') + 1;
    start = end;
  }
  return tokens;
}

/** A token's text, unless it is a string that merely reads like code. */
export function codeAt(tokens: readonly Token[], index: number): string {
  const token = tokens[index];
  return token && token.kind !== 'string' ? token.text : '';
}

export const opens = (code: string): boolean => /^[([{]$/.test(code);

/** The first index from `from` that passes `stop` outside any brackets, or that closes the enclosing ones. */
export function scan(tokens: readonly Token[], from: number, stop: (index: number) => boolean = () => false): number {
  let depth = 0;
  for (let index = from; index < tokens.length; index++) {
    const code = codeAt(tokens, index);
    if (depth === 0 && stop(index)) return index;
    if (opens(code)) depth++;
    else if (/^[)\]}]$/.test(code) && --depth < 0) return index;
  }
  return tokens.length;
}

/** The index of the bracket that closes the one at `open`. */
export function closing(tokens: readonly Token[], open: number): number {
  return scan(tokens, open + 1);
}

export function statementEnd(tokens: readonly Token[], from: number): number {
  const continues = (index: number): boolean =>
    /^(\??\.|&&|\|\|)$/.test(codeAt(tokens, index)) || /^(\.|\\|&&|\|\||[=!]==?|,)$/.test(codeAt(tokens, index - 1));
  return scan(
    tokens,
    from + 1,
    (index) => codeAt(tokens, index) === ';' || (tokens[index]?.indent !== undefined && !continues(index)),
  );
}

/** Tokens as text that no formatter changes. */
export function plain(tokens: readonly Token[]): string[] {
  return tokens.filter(({ kind, text }) => kind !== 'mark' || !/^[,;(){}]$/.test(text)).map(({ text }) => text);
}
