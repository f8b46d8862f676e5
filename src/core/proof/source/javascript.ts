import type { Found } from './declared.js';
import { closing, codeAt, scan, type Token } from './tokens.js';

const CALLEE = /^([xf]?(it|describe)|x?(test|context|specify)|suite)$/;
const MARK = /^(skip|todo|only|fails|failing|fail|fixme|skipIf|runIf|expectFailure|xit|xtest|xdescribe|fit|fdescribe)$/;

function bodyOf(tokens: Token[], from: number, close: number): Pick<Found, 'body' | 'entry'> {
  const at = scan(tokens, from, (index) => /^(=>|function)$/.test(codeAt(tokens, index)));
  if (at >= close) return { body: tokens.slice(from, close) };
  const open = codeAt(tokens, at) === '=>' ? at + 1 : scan(tokens, at, (index) => codeAt(tokens, index) === '{');
  const { start = 0, end = 0 } = tokens[open] ?? {};
  return codeAt(tokens, open) === '{'
    ? { body: tokens.slice(open + 1, closing(tokens, open)), entry: { at: end } }
    : { body: tokens.slice(open, close), entry: { at: start, expression: true } };
}

/** node:test's and Vitest's `{ skip: true }`. */
function optionsAt(tokens: Token[], open: number): string[] {
  if (codeAt(tokens, open) !== '{') return [];
  const options = tokens.slice(open, closing(tokens, open));
  return options.filter((_, index) => codeAt(options, index + 2) !== 'false').map(({ text }) => text);
}

/** Reads `test('name', …)` with any chain between, such as `test.skip.each(table)('name', …)`. */
function callAt(tokens: Token[], from: number): Found | undefined {
  const words = [codeAt(tokens, from)];
  let at = from + 1;
  for (;;) {
    if (codeAt(tokens, at) === '.') {
      words.push(codeAt(tokens, at + 1));
      at += 2;
    } else if (/^(each|for|skipIf|runIf)$/.test(codeAt(tokens, at - 1))) {
      at = scan(tokens, at, (index) => index > at && codeAt(tokens, index) === '(');
    } else break;
  }
  if (codeAt(tokens, at) !== '(' || tokens[at + 1]?.kind !== 'string') return undefined;
  if (words.some((word) => /^(step|use|extend|before\w*|after\w*)$/.test(word))) return undefined;
  const close = closing(tokens, at);
  const comma = scan(tokens, at + 1, (index) => codeAt(tokens, index) === ',');
  const name = tokens
    .slice(at + 1, comma)
    .map(({ kind, text }) => (kind === 'string' ? text.replace(/^\}|\$\{$/g, '') : '\0'))
    .join('')
    .replace(words.some((word) => /^(each|for)$/.test(word)) ? /%[a-z#$]|\$[\w.]+|\0+/g : /\0+/g, '\0');
  const { body, entry } = bodyOf(tokens, comma + 1, close);
  // With no callback and its value in use, it is some other function that happens to be called `fit` or `context`.
  if (!entry && /^([(,=:[]|return|await|\.\.\.)$/.test(codeAt(tokens, from - 1))) return undefined;
  const marks = [...words, ...optionsAt(tokens, comma + 1), ...(comma === close ? ['todo'] : [])];
  return {
    path: [name],
    marks: marks.filter((word) => MARK.test(word)),
    from,
    to: close + 1,
    tokens: [...tokens.slice(from + 1, at), ...body],
    body,
    entry,
  };
}

export function javascriptTests(tokens: Token[]): Found[] {
  const calls = tokens.flatMap((_, index) => {
    const free = codeAt(tokens, index - 1) !== '.' || codeAt(tokens, index - 2) === 't';
    return (free && CALLEE.test(codeAt(tokens, index)) && callAt(tokens, index)) || [];
  });
  const holds = (outer: Found, inner: Found): boolean => outer.from < inner.from && inner.to <= outer.to;
  // An empty group stays, because node:test reports it as a test that passed.
  const leaves = calls.filter((call, index) => {
    const next = calls[index + 1];
    return !next || !holds(call, next);
  });
  return leaves.map((leaf) => {
    const chain = [...calls.filter((outer) => holds(outer, leaf)), leaf];
    return { ...leaf, path: chain.flatMap(({ path }) => path), marks: chain.flatMap(({ marks }) => marks) };
  });
}
