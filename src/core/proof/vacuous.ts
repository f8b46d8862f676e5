import { quote } from '../text.js';
import type { Mapping } from './claims.js';
import { type Problem, problem } from './evidence.js';
import { assertionsIn, freeNames } from './source/assertions.js';
import type { Declared, TestSource } from './source/declared.js';
import { closing, codeAt, type Token } from './source/tokens.js';

const CHECKS = /^(assert|expect|check|verify|ensure|must|should|throw|raise|panic|unwrap|fail|Error|Fatal)/;

/** What is defined beside assertions outside any test. Calling one of these may well fail a test. */
function helperNames(sources: readonly TestSource[]): Set<string> {
  const defines = (rest: Token[], index: number): boolean =>
    /^(function|def|fn|func|void|const)$/.test(codeAt(rest, index - 1)) ||
    (codeAt(rest, index + 1) === '(' && codeAt(rest, closing(rest, index + 1) + 1) === '{');
  return new Set(
    sources
      .filter(({ rest, file }) => assertionsIn(rest, file).length > 0)
      .flatMap(({ rest }) => rest.filter((_, index) => defines(rest, index)).map(({ text }) => text)),
  );
}

/** Why a test plainly cannot fail, judging by its text. */
function whyVacuous({ body, file, marks }: Declared, sources: readonly TestSource[]): string | undefined {
  const assertions = assertionsIn(body, file);
  if (freeNames(body).length === 0) return 'uses none of the code';
  if (assertions.some(({ trivial }) => !trivial) || marks.includes('should_panic')) return undefined;
  if (assertions.length > 0) return 'asserts only what is always true';
  const helpers = helperNames(sources);
  const checks = body.some(
    ({ kind, text }, index) =>
      kind === 'word' &&
      (CHECKS.test(text) || codeAt(body, index - 2) === 't' || (codeAt(body, index + 1) === '(' && helpers.has(text))),
  );
  return checks ? undefined : 'asserts nothing';
}

/** The scenarios whose tests all plainly cannot fail. */
export function vacuousTests(mappings: readonly Mapping[], sources: readonly TestSource[]): Problem[] {
  return mappings.flatMap(({ scenario, declared }) => {
    const reasons = declared.map((test) => whyVacuous(test, sources));
    const [reason] = reasons;
    if (!reason || reasons.includes(undefined)) return [];
    return problem('cannot-fail', `The test of ${quote(scenario)} ${reason}. Assert what the scenario promises.`);
  });
}
