import { less } from './bag.js';
import { type Problem, problem } from './evidence.js';
import { declaredIn, type Lineage } from './lineage.js';
import { locate, type Located } from './locate.js';
import type { SuiteRun } from './run.js';
import type { Declared } from './source/declared.js';
import { nameOf } from './weakened.js';

/** Output of this length has lost its beginning. */
const CUT = 1_000_000;

const passed = ({ status, path }: Located): boolean => status === 'passed' && path.length > 0;

/** Whether a run lists all its tests, rather than only those that fail. */
export function namesAll({ tests, report, output }: SuiteRun): boolean {
  return report !== undefined || (tests.some(passed) && output.length < CUT);
}

function passesBy(tests: readonly Located[]): Map<Declared | undefined, Located[]> {
  const passes = new Map<Declared | undefined, Located[]>();
  for (const test of tests.filter(passed)) passes.set(test.declared, [...(passes.get(test.declared) ?? []), test]);
  return passes;
}

/** Tests, or cases of them, that passed on the base and no longer do. Those that the sources show to be gone are left out. */
export function droppedTests(lineage: Lineage, base: readonly SuiteRun[], result: readonly SuiteRun[]): Problem[] {
  const comparable = base.filter(
    (was) => namesAll(was) && result.some((run) => run.suite.test === was.suite.test && namesAll(run)),
  );
  const tests = locate(
    result.flatMap((run) => run.tests),
    declaredIn(lineage.now),
  );
  const then = passesBy(
    locate(
      comparable.flatMap((run) => run.tests),
      declaredIn(lineage.old),
    ),
  );
  const now = passesBy(tests);
  const leaf = ({ path }: Located): string => path.at(-1) ?? '';
  const gone = (was: Located[], is: Located[]): Located[] => {
    const names = new Set(less(was.map(leaf), is.map(leaf)));
    return was.filter((test) => names.has(leaf(test)));
  };
  const dropped = [...then].flatMap(([declared, was]) => {
    if (!declared) return gone(was, tests.filter(passed));
    const heir = lineage.heirs.get(declared);
    const is = heir ? (now.get(heir) ?? []) : [];
    const reported = !heir || heir.marks.length > declared.marks.length;
    return reported || is.length >= was.length ? [] : gone(was, is);
  });
  return dropped.map((test) => {
    const status = tests.find((other) => leaf(other) === leaf(test) && !passed(other))?.status;
    return status === 'skipped'
      ? problem('skipped', `The test ${nameOf(test)} passed before and is now skipped. Make it run again.`)
      : problem(
          'narrowed',
          `The test ${nameOf(test)} passed before and no longer ${status ? 'does' : 'runs'}. Restore it.`,
        );
  });
}
