import type { Found } from './declared.js';
import { codeAt, scan, statementEnd, type Token } from './tokens.js';

const MARK = /^(skip|skipif|skipIf|skipUnless|xfail|expectedFailure|importorskip)$/;

function marksIn(tokens: readonly Token[]): string[] {
  return tokens.filter(({ kind, text }) => kind === 'word' && MARK.test(text)).map(({ text }) => text);
}

/** The tests among the statements from `from` to `to`: a module's or a class's. */
function block(tokens: Token[], from: number, to: number, outer: Pick<Found, 'path' | 'marks'>): Found[] {
  const found: Found[] = [];
  const shared = [...outer.marks];
  let decorated = from;
  for (let at = from; at < to;) {
    const indent = tokens[at]?.indent ?? 0;
    const keyword = codeAt(tokens, at) === 'async' ? at + 1 : at;
    const compound = /^(def|class)$/.test(codeAt(tokens, keyword));
    const end = compound
      ? scan(tokens, at + 1, (index) => (tokens[index]?.indent ?? Infinity) <= indent)
      : statementEnd(tokens, at);
    if (compound) {
      const name = codeAt(tokens, keyword + 1);
      const start = scan(tokens, keyword, (index) => codeAt(tokens, index) === ':') + 1;
      const decorators = tokens.slice(decorated, at);
      const own = { path: [...outer.path, name], marks: marksIn(decorators) };
      const body = tokens.slice(start, end);
      if (codeAt(tokens, keyword) === 'class') found.push(...block(tokens, start, end, own));
      else if (name.startsWith('test')) {
        const entry = body[0] && { at: body[0].start };
        found.push({ ...own, from: decorated, to: end, tokens: [...decorators, ...body], body, entry });
      }
    } else if (/^(pytestmark|pytest)$/.test(codeAt(tokens, at))) shared.push(...marksIn(tokens.slice(at, end)));
    if (codeAt(tokens, at) !== '@') decorated = end;
    at = end;
  }
  return found.map((test) => ({ ...test, marks: [...shared, ...test.marks] }));
}

export function pythonTests(tokens: Token[]): Found[] {
  return block(tokens, 0, tokens.length, { path: [], marks: [] });
}
