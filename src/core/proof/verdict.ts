import { list, quote } from '../text.js';
import { type Findings, type Problem, problem } from './evidence.js';
import { type Files, isTestFile, splitInline } from './files.js';
import { causeOf, failingTitles, failureOutput, isGreen, MAX_REPORT_BYTES, redSuites, type TestRun } from './run.js';

export const NO_COMMAND = problem('no-command', 'There is no test command. Set `engine.test` in `.plate`.');
export const UNCHANGED = problem('unchanged', 'The agent changed nothing.');
export const ALL_PASS_WITHOUT = problem(
  'cannot-fail',
  'Every claimed test also passes without the change to the code. Make one depend on the new behaviour.',
);
export const HIDES_FAILURES = problem('narrowed', 'The test command succeeds even when a test fails. Undo that.');

function failureOf(run: TestRun): Problem {
  if (run.setupFailure !== undefined) return problem('setup-failed', 'The setup command fails in a fresh checkout.');
  const commands = list(redSuites(run).map(({ suite }) => quote(suite.test, 80)));
  const names = list(failingTitles(run).map((title) => quote(title, 100)));
  return problem('tests-failed', `The tests fail in a fresh checkout (${commands})${names && `: ${names}`}.`);
}

/** What a run shows by itself. `flake` is a failure that came before it. */
export function findingsOf(run: TestRun, flake: TestRun | undefined): Findings {
  if (!isGreen(run)) return { problems: [failureOf(run)], detail: failureOutput(run), cause: causeOf(run) };
  const problems = run.suites
    .filter(({ suite, report }) => suite.junit && report === undefined)
    .map(({ suite, oversized }) =>
      problem(
        'no-report',
        oversized
          ? `The JUnit reports at ${quote(suite.junit ?? '')} are larger than ${MAX_REPORT_BYTES / 2 ** 20} MiB. Leave the tests' output out of them.`
          : `${quote(suite.test)} wrote no JUnit report to ${quote(suite.junit ?? '')}. Make it write one.`,
      ),
    );
  return { problems, flaky: flake !== undefined, flakes: flake && failingTitles(flake) };
}

/** Whether a tree has anything that could be a test. An empty or hidden file, such as a placeholder, is none. */
export function hasTests(files: Files): boolean {
  return [...files].some(([path, { text }]) =>
    isTestFile(path) ? text?.trim() !== '' && !/(^|\/)\.[^/]*$/.test(path) : splitInline(text ?? '').tests !== '',
  );
}
