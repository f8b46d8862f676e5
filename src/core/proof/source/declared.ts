import { type Files, isTestFile, type Language, languageOf, splitInline } from '../files.js';
import { bracedTests } from './braced.js';
import { javascriptTests } from './javascript.js';
import { pythonTests } from './python.js';
import { codeAt, statementEnd, type Token, tokensOf } from './tokens.js';

/** What a language's reader finds. `from` and `to` index the file's tokens. */
export interface Found {
  /** Its groups, outermost first, then its own name, in which `\0` stands for whatever a parameter fills in. */
  path: string[];
  /** Such as `skip`, `only` and `xfail`, its groups' included. */
  marks: string[];
  from: number;
  to: number;
  /** Its table of cases, if it has one, and its body. */
  tokens: Token[];
  body: Token[];
  /** Where the body starts in the text, and whether it is a bare expression. */
  entry?: { at: number; expression?: boolean };
}

/** A test as its source declares it. That says nothing about whether it runs. */
export interface Declared extends Found {
  file: string;
}

export interface TestSource {
  file: string;
  tests: Declared[];
  imports: Token[];
  /** Everything else: helpers, hooks and shared data. */
  rest: Token[];
}

const READERS: Record<Language, (tokens: Token[]) => Found[]> = {
  js: javascriptTests,
  python: pythonTests,
  go: bracedTests,
  rust: bracedTests,
  java: bracedTests,
};
const OTHER_SOURCE = /\.(rb|php|cs|kt|swift|scala|exs|dart|c|cc|cpp|sh|bats)$/;
const SKIP_CALL = /^(skip|todo|xfail|skipTest|SkipTest|importorskip|Skip|Skipf|SkipNow)$/;
const SKIPPER = /^(t|ctx|context|this|test|self|pytest|unittest)$/;

function skipCalls(body: readonly Token[]): string[] {
  const onRunner = (index: number): boolean => codeAt(body, index - 1) !== '.' || SKIPPER.test(codeAt(body, index - 2));
  const skips = body.some(
    (_, index) => SKIP_CALL.test(codeAt(body, index)) && codeAt(body, index + 1) === '(' && onRunner(index),
  );
  return skips ? ['skip()'] : [];
}

function readSource(file: string, text: string): TestSource {
  const language = languageOf(file);
  const inlineAt = isTestFile(file) ? 0 : splitInline(text).code.length;
  const tokens = tokensOf(file, text).filter(({ start }) => start >= inlineAt);
  const tests = (language ? READERS[language](tokens) : []).map((test) => ({
    ...test,
    file,
    marks: [...test.marks, ...skipCalls(test.body)],
  }));
  const part = tokens.map((): 'rest' | 'import' | 'test' => 'rest');
  for (const [index, { indent }] of tokens.entries()) {
    if (indent === undefined || !/^(import|from|use|const)$/.test(codeAt(tokens, index))) continue;
    const end = statementEnd(tokens, index);
    const requires = tokens.slice(index, end).some((token) => token.text === 'require');
    if (codeAt(tokens, index) !== 'const' || requires) part.fill('import', index, end);
  }
  for (const { from, to } of tests) part.fill('test', from, to);
  const only = (wanted: string): Token[] => tokens.filter((_, index) => part[index] === wanted);
  return { file, tests, imports: only('import'), rest: only('rest') };
}

export function isReadable(path: string): boolean {
  return languageOf(path) !== undefined || OTHER_SOURCE.test(path);
}

/** Every test file that is source code, and every other source with tests at its end. */
export function testSources(files: Files): TestSource[] {
  return [...files].flatMap(([path, { text }]) =>
    text && isReadable(path) && (isTestFile(path) || splitInline(text).tests) ? readSource(path, text) : [],
  );
}
