import { isSource } from './files.js';
import type { Reported } from './run.js';

type Status = Reported['status'];

const LONGEST_LINE = 1000;

export function stripAnsi(text: string): string {
  // eslint-disable-next-line no-control-regex -- colours start with the escape character
  return text.replace(/\u001b\[[\d;]*[A-Za-z]/g, '');
}

/** Runners put a file where a group or a test would be, and name a file that does not load as if it were a test. */
export function reported(names: readonly string[], status: Status, file?: string): Reported {
  const isFile = (name: string): boolean => !/\s/.test(name) && isSource(name);
  const path = names.filter((name) => name && !isFile(name)).map((name) => name.slice(0, LONGEST_LINE));
  return { path, file: file ?? names.find(isFile), status };
}

const statusOf = (word: string): Status =>
  /^(ok|pass(ed)?|[✓✔√])$/i.test(word)
    ? 'passed'
    : /^(not ok|fail(ed)?|error|[×✕✖])$/i.test(word)
      ? 'failed'
      : 'skipped';

/** Formats with a whole test on one line: pytest's summary and `-v`, unittest's `-v`, Cargo, Go, Vitest's failures. */
const LINES = [
  /^(?<status>PASSED|FAILED|ERROR|XFAIL|XPASS) (?<name>\S+\.py(::[^\s[]+(\[.*?\])?)?)( .*)?$/,
  /^(?<name>\S+\.py::[^\s[]+(\[.*\])?) (?<status>PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b/,
  /^(?<name>test\w*) \([\w.]+\) \.\.\. (?<status>ok|FAIL|ERROR|skipped|expected failure)/,
  /^(?<status>FAIL|ERROR): (?<name>test\w*) \([\w.]+\)/,
  /^test (?<name>[\w:]+)( - should panic)? \.\.\. (?<status>ok|FAILED|ignored)/,
  /^\s*--- (?<status>PASS|FAIL|SKIP): (?<name>\S+)/,
  /^ (?<status>FAIL) {2}(\|\S+\| )?(?<name>.+?)( \[ .* \])?$/,
];

function readLine(line: string): Reported[] {
  const { name, status } = LINES.map((format) => format.exec(line)?.groups).find(Boolean) ?? {};
  if (!name || !status) return [];
  return [reported(name.split(line.includes('--- ') ? '/' : /::| > /), statusOf(status))];
}

const TAP = /^(?<mark>ok|not ok) \d+ (- )?(?<name>.*?)(?<off> # (SKIP|TODO)\b.*)?$/i;
const TICKED =
  /^(?<mark>[✓✔√×✕✖↓□○✎﹣]) (skipped |todo )?(?<name>.*?)( \(?[\d.]+ ?m?s\)?)?(?<off> # (SKIP|TODO)\b.*)?$/;
const HEADING = /^(# Subtest:|▶) (?<name>.*)$/;
/** Vitest's line for a whole file. */
const FILE_TOTAL = /^ [✓❯↓] .* \(\d+ tests?( \|.*)?\)/;

/** Formats that nest by indentation: TAP, and the ticks of node:test, Vitest, Jest and Mocha. */
function readNested(lines: readonly string[]): Reported[] {
  const tests: Reported[] = [];
  let open: { depth: number; name: string; from: number }[] = [];
  for (const line of lines) {
    if (line === '✖ failing tests:') break;
    const depth = line.search(/\S/);
    const heading = HEADING.exec(line.trim())?.groups;
    const { mark, name, off } = heading ?? (TAP.exec(line.trim()) ?? TICKED.exec(line.trim()))?.groups ?? {};
    if (!name) continue;
    const own = name.replace(/\\([#\\])/g, '$1');
    const closed = open.find((group) => group.depth === depth && group.name === own);
    open = open.filter((group) => group.depth < depth);
    if (!mark) {
      open.push({ depth, name: own, from: tests.length });
      continue;
    }
    const status = off ? 'skipped' : statusOf(mark);
    const children = closed ? tests.slice(closed.from) : [];
    // A group's own line adds something only when it failed and none of its tests did.
    if (children.length > 0 && (status !== 'failed' || children.some((test) => test.status === 'failed'))) continue;
    tests.push(reported([...open.map((group) => group.name), ...own.split(' > ')], status));
  }
  return tests;
}

/** The tests that a runner's output names. Many name only those that fail. */
export function readOutput(output: string): Reported[] {
  const lines = stripAnsi(output)
    .split(/\r?\n/)
    .map((line) => line.slice(0, LONGEST_LINE).trimEnd());
  const whole = new Map(lines.flatMap(readLine).map((test) => [JSON.stringify(test), test]));
  const failures = new Set(
    [...whole.values()].filter(({ status }) => status === 'failed').map(({ path }) => path.at(-1)),
  );
  const repeats = ({ path, status }: Reported): boolean => status === 'failed' && failures.has(path.at(-1));
  // Beside its totals, Vitest ticks only the slow tests and those in failing files. That is no list of what passed.
  const partial = lines.some((line) => FILE_TOTAL.test(line));
  return [...(partial ? [] : readNested(lines).filter((test) => !repeats(test))), ...whole.values()];
}
