import { type Mapping, rowOf, rowProblems } from '../../core/proof/claims.js';
import { droppedTests, namesAll } from '../../core/proof/dropped.js';
import type { Findings, Problem } from '../../core/proof/evidence.js';
import type { Harness } from '../../core/proof/harness.js';
import type { Lineage } from '../../core/proof/lineage.js';
import { needsOldTests, oldTestsFail, withOldTests } from '../../core/proof/old-tests.js';
import { isGreen, type SuiteRun, type TestRun } from '../../core/proof/run.js';
import { vacuousTests } from '../../core/proof/vacuous.js';
import { ALL_PASS_WITHOUT } from '../../core/proof/verdict.js';
import { watchesFor } from '../../core/proof/watched.js';
import { changedCode } from '../../core/proof/without.js';
import { allPass, tryWithout } from './dependence.js';
import { probe } from './probe.js';
import type { Runner } from './runner.js';

export interface Case {
  lineage: Lineage;
  harness: Harness;
  mappings: Mapping[];
  /** The result's run, which is green. */
  run: TestRun;
  /** The base's run. Empty where it has no suite. */
  base: readonly SuiteRun[];
}

async function tryOldTests(runner: Runner, { lineage, base }: Case): Promise<Problem[]> {
  // Work on a red base may have to mend the tests.
  if (base.length === 0 || !isGreen({ suites: [...base] }) || !needsOldTests(lineage)) return [];
  const { run } = await runner.settle(withOldTests(lineage));
  return isGreen(run) ? [] : [oldTestsFail(run)];
}

/** Finds out whether a green run means what it seems to. */
export async function examine(runner: Runner, facts: Case): Promise<Findings> {
  const { lineage, harness, mappings, run, base } = facts;
  const dependence = await tryWithout(runner, lineage, changedCode(lineage, harness.scripts), mappings);

  // A new harness could print any names that it likes.
  const silent = !run.suites.every(namesAll);
  const doubtful = mappings
    .filter(({ ran }) => (ran.length === 0 ? silent : harness.changed))
    .flatMap(({ declared }) => declared)
    .filter((test) => harness.changed || test.marks.length > 0 || !dependence.failed.includes(test));
  const probed = await probe(runner, lineage, doubtful, watchesFor(lineage, silent, harness.changed));
  const started = new Set([...probed.started, ...dependence.failed.filter((test) => !doubtful.includes(test))]);

  const scenarios = mappings.map((mapping, index) => {
    const idle = mapping.declared.length > 0 && mapping.declared.every((test) => probed.idle.has(test));
    const row = rowOf(mapping, started);
    if (row.result !== 'passed') return row;
    return idle ? { ...row, result: 'missing' as const } : { ...row, without: dependence.outcomes[index] };
  });
  const unproved = scenarios.flatMap(rowProblems);
  return {
    scenarios,
    problems: [
      ...unproved,
      ...vacuousTests(mappings, lineage.now),
      ...(unproved.length === 0 && allPass(dependence) ? [ALL_PASS_WITHOUT] : []),
      ...droppedTests(lineage, base, run.suites),
      ...probed.problems,
      ...(await tryOldTests(runner, facts)),
    ],
  };
}
