import { stripAnsi } from './output.js';
import type { Suite } from './suites.js';

export const MAX_REPORT_BYTES = 20 * 2 ** 20;

/** A test as a runner reported it. */
export interface Reported {
  /** Its groups, outermost first, then its own name. Empty for a file that failed as a whole. */
  path: string[];
  file?: string;
  status: 'passed' | 'failed' | 'skipped';
}

export interface SuiteRun {
  suite: Suite;
  /** Whether the command exited with 0. */
  ok: boolean;
  output: string;
  tests: Reported[];
  /** The text of its JUnit reports, if it wrote any that can be read. */
  report?: string;
  /** Its reports passed `MAX_REPORT_BYTES`, and were not read. */
  oversized?: boolean;
}

/** Setup, then some suites, in one fresh checkout. */
export interface TestRun {
  /** The output of a setup that failed. No suite ran then. */
  setupFailure?: string;
  suites: SuiteRun[];
}

export function titleOf({ path, file }: Pick<Reported, 'path' | 'file'>): string {
  return path.join(' > ').replaceAll('\0', '…') || (file ?? '');
}

export function testsOf({ suites }: TestRun): Reported[] {
  return suites.flatMap(({ tests }) => tests);
}

const failed = ({ status }: Reported): boolean => status === 'failed';

/** A report outranks the exit code. Output does not, since a passing test may print anything. */
export function redSuites({ suites }: TestRun): SuiteRun[] {
  return suites.filter(({ ok, report, tests }) => !ok || (report !== undefined && tests.some(failed)));
}

export function isGreen(run: TestRun): boolean {
  return run.setupFailure === undefined && redSuites(run).length === 0;
}

export function failingTitles(run: TestRun): string[] {
  return [...new Set(redSuites(run).flatMap(({ tests }) => tests.filter(failed).map(titleOf)))].sort();
}

/** What a red run printed. A runner that writes only JUnit prints nothing, so its report stands in. */
export function failureOutput(run: TestRun): string {
  const outputs = redSuites(run).map(({ output, report }) =>
    report && !/fail|error/i.test(output) ? `${output}\n${failuresIn(report)}` : output,
  );
  return stripAnsi(run.setupFailure ?? outputs.map(withoutPasses).join('\n')).trim();
}

function failuresIn(report: string): string {
  return report
    .split(/(?=<testcase\b)/)
    .filter((part) => /<(failure|error)\b/.test(part))
    .join('');
}

/** TAP and pytest's summary list passing tests too, which would push the failure out of the tail. */
function withoutPasses(output: string): string {
  return output.replace(/^ *(# Subtest: .*|PASSED .*|ok \d+ .*(\n +---(\n +\w+: .*){0,4}\n +\.\.\.)?)\n/gm, '');
}

/** The failing tests' names or, where a failure has none, the output less all that varies between runs. */
export function causeOf(run: TestRun): string {
  const failures = redSuites(run).flatMap(({ tests }) => tests.filter(failed));
  if (failures.length > 0 && failures.every(({ path }) => path.length > 0)) return failingTitles(run).join('\n');
  const lines = failureOutput(run)
    .split('\n')
    .map((line) =>
      line
        .slice(0, 500)
        .replace(/(?<![\w.])\/[^\s'"():]*\//g, '')
        .replace(/\b(0x)?[\da-f]{7,}\b|\d+([.,]\d+)?( ?m?s\b)?/gi, '0')
        .replace(/\s+/g, ' ')
        .trim(),
    );
  const errors = lines.filter((line) => /error|fail|cannot|not found|panic/i.test(line));
  return [...new Set(errors.length > 0 ? errors : lines)].sort().join('\n');
}
