import type { Found } from './declared.js';
import { closing, codeAt, scan, type Token } from './tokens.js';

/** Go's `func TestX`, Rust's `#[test]` or `#[tokio::test]`, and Java's `@Test`. */
function startsTest(tokens: Token[], at: number): boolean {
  const [before, word, after] = [codeAt(tokens, at - 1), codeAt(tokens, at), codeAt(tokens, at + 1)];
  if (word === 'func') return /^Test(?!Main$)/.test(after);
  if (word === 'test') return /^[[:]$/.test(before) && after === ']';
  return before === '@' && /^(Parameterized)?Test$/.test(word);
}

function testAt(tokens: Token[], at: number): Found {
  const from = tokens.findLastIndex((_, index) => index < at && /^[{};]$/.test(codeAt(tokens, index))) + 1;
  const next = codeAt(tokens, at + 1) === ']' ? at + 2 : at;
  const open = scan(tokens, next, (index) => codeAt(tokens, index) === '{');
  const head = tokens.slice(codeAt(tokens, at) === 'func' ? at : from, open);
  const name = codeAt(head, head.findIndex(({ text }) => /^(func|fn|void)$/.test(text)) + 1);
  const to = closing(tokens, open);
  const body = tokens.slice(open + 1, to);
  return {
    path: [name],
    marks: head.map(({ text }) => text).filter((text) => /^(ignore|should_panic|Disabled\w*|Ignore)$/.test(text)),
    from: open - head.length,
    to: to + 1,
    tokens: body,
    body,
    entry: { at: tokens[open]?.end ?? 0 },
  };
}

export function bracedTests(tokens: Token[]): Found[] {
  return tokens.flatMap((_, at) => (startsTest(tokens, at) ? testAt(tokens, at) : []));
}
