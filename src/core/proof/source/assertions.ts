import { closing, codeAt, plain, scan, statementEnd, type Token } from './tokens.js';

export interface Assertion {
  text: string;
  /** Its matchers and operators: what it demands, whatever it is about. */
  demand: string;
  values: string[];
  /** How many ways there are to get past it, from the start of its test. */
  escapes: number;
  /** It is about constants only, or compares something with itself. */
  trivial: boolean;
}

const ASSERTS = /^(assert\w*|expect|should|raises|(deepS|s)trictEqual|deepEqual|equal|ok|throws|rejects)$/;
const OPERATOR = /^([=!]==?|[<>]=?|[-+*/%!]|&&|\|\||\?\??|not|in|is|or|and|typeof|approx|any\w*|\w+Containing)$/;
const CONSTANT = /^(true|false|null|undefined|True|False|None|nil|NaN)$/;
const KEYWORD = /^(const|let|var|await|return|not|in|is|or|and|typeof|pass|pytest|assert\w*|expect)$/;

/** Literals, less the paths of modules, which change when code moves. */
export function valuesOf(tokens: readonly Token[]): string[] {
  const isValue = ({ kind, text }: Token, index: number): boolean =>
    kind === 'string'
      ? !/^\.\.?\//.test(text) && !/^(describe|suite|context|mock|patch|setattr)$/.test(codeAt(tokens, index - 2))
      : kind === 'number' || CONSTANT.test(text);
  return tokens.filter(isValue).map(({ text }) => text);
}

/** The names that some code takes from outside itself. */
export function freeNames(tokens: readonly Token[]): string[] {
  const assigned = new Set(tokens.filter((_, index) => codeAt(tokens, index + 1) === '=').map(({ text }) => text));
  return tokens
    .filter(({ kind }, index) => kind === 'word' && codeAt(tokens, index - 1) !== '.')
    .map(({ text }) => text)
    .filter((word) => !CONSTANT.test(word) && !KEYWORD.test(word) && !assigned.has(word));
}

/** Splits `expect(a).not.toBe(b)` into its chain of words and its arguments, and Python's `assert a == b` into its sides. */
function partsOf(statement: readonly Token[], keyword: boolean): { chain: string[]; operands: Token[][] } {
  const operands: Token[][] = [];
  const split = (from: number, to: number, separator: RegExp): void => {
    for (let at = from; at < to;) {
      const end = scan(statement, at, (index) => separator.test(codeAt(statement, index)));
      operands.push(statement.slice(at, end));
      at = end + 1;
    }
  };
  if (keyword) split(1, statement.length, /^(==|is|,)$/);
  const chain = [codeAt(statement, 0)];
  for (let at = 1; !keyword && at < statement.length; at++) {
    if (statement[at]?.kind === 'word') chain.push(codeAt(statement, at));
    if (codeAt(statement, at) !== '(') continue;
    split(at + 1, closing(statement, at), /^(,|===?)$/);
    at = closing(statement, at);
  }
  return { chain, operands };
}

function startsAssertion(tokens: readonly Token[], at: number, file: string): boolean {
  const [before, word, after] = [codeAt(tokens, at - 1), codeAt(tokens, at), codeAt(tokens, at + 1)];
  if (file.endsWith('.go') && (word === 'if' || word === 'require')) return true;
  if (!ASSERTS.test(word) || /^(def|function|fn)$/.test(before)) return false;
  if (before === '.' && !/^(assert|expect$|should|raises)/.test(word)) return false;
  return word.startsWith('assert') || /^[(.]$/.test(after);
}

export function assertionsIn(tokens: readonly Token[], file: string): Assertion[] {
  const assertions: Assertion[] = [];
  let escapes = 0;
  for (let at = 0; at < tokens.length; at++) {
    const word = codeAt(tokens, at);
    if (!startsAssertion(tokens, at, file)) {
      const leaves = word === 'return' && statementEnd(tokens, at) === at + 1;
      if (leaves || /^(if|try|suppress)$/.test(word)) escapes++;
      continue;
    }
    const statement = tokens.slice(at, statementEnd(tokens, at));
    const { chain, operands } = partsOf(statement, word === 'if' || (word === 'assert' && file.endsWith('.py')));
    const operators = statement.map((_, index) => codeAt(statement, index)).filter((code) => OPERATOR.test(code));
    const [left, right] = operands.map((operand) => plain(operand).join(' '));
    // `mock.assert_called()` and `x.should.equal(1)` are about what comes before them.
    const chained = codeAt(tokens, at - 1) === '.' && !/^(t|self|pytest)$/.test(codeAt(tokens, at - 2));
    const outside = operands.some((operand) => freeNames(operand).length > 0) || /fail|assertions/i.test(chain.join());
    assertions.push({
      text: plain(statement).join(' '),
      demand: [...chain, ...operators].join(' '),
      values: valuesOf(statement),
      escapes,
      trivial: !chained && (!outside || (left === right && left !== undefined && !operands[0]?.some(isCall))),
    });
    at += statement.length - 1;
  }
  return assertions;
}

/** Two calls that read alike may still differ, as in a test of caching. */
function isCall({ kind, text }: Token): boolean {
  return kind === 'mark' && text === '(';
}
