import { quote } from '../text.js';
import { type Problem, problem, type ScenarioRow } from './evidence.js';
import { locate, type Located } from './locate.js';
import { testsNaming } from './names.js';
import { type TestRun, testsOf, titleOf } from './run.js';
import type { Declared } from './source/declared.js';

export interface Scenarios {
  /** The names of the claimed scenarios. */
  scenarios: readonly string[];
  /** The Feature's other scenarios, so that a test of theirs is not taken for a claimed one. */
  otherScenarios?: readonly string[];
}

/** A scenario, and the tests that bear its name. */
export interface Mapping {
  scenario: string;
  /** As the runner reported them. Empty where it does not name the tests that pass. */
  ran: Located[];
  declared: Declared[];
}

export function mapScenarios(claim: Scenarios, run: TestRun, declarations: readonly Declared[]): Mapping[] {
  const known = [...claim.scenarios, ...(claim.otherScenarios ?? [])];
  const tests = locate(testsOf(run), declarations);
  return claim.scenarios.map((scenario) => {
    const ran = testsNaming(scenario, known, tests);
    const declared =
      ran.length > 0 ? ran.flatMap((test) => test.declared ?? []) : testsNaming(scenario, known, declarations);
    return { scenario, ran, declared: [...new Set(declared)] };
  });
}

/** A runner reports these as passing when they fail. */
const INVERTED = /^(fails|failing|fail|xfail|expectedFailure|expectFailure)$/;
/** With these, a test that starts may still not finish, or never starts. */
const OFF = /^(skip|skip\(\)|todo|fixme|x\w+|ignore|Ignore|Disabled)$/;

function resultOf({ ran, declared }: Mapping, started: ReadonlySet<Declared>): ScenarioRow['result'] {
  const marked = (mark: RegExp): boolean => declared.some(({ marks }) => marks.some((word) => mark.test(word)));
  if (ran.some(({ status }) => status === 'failed')) return 'failed';
  if (ran.some(({ status }) => status === 'skipped') || marked(INVERTED)) return 'skipped';
  if (ran.length > 0) return 'passed';
  if (marked(OFF)) return 'skipped';
  return declared.some((test) => started.has(test)) ? 'passed' : 'missing';
}

/** `started` holds the tests that are known to run in a green suite whose runner does not name them. */
export function rowOf(mapping: Mapping, started: ReadonlySet<Declared>): ScenarioRow {
  const { scenario, ran, declared } = mapping;
  const result = resultOf(mapping, started);
  const test = ran.find(({ status }) => status === result) ?? ran[0] ?? declared[0];
  return { scenario, test: test && titleOf(test), file: test?.file, result };
}

export function rowProblems({ scenario, test, file, result }: ScenarioRow): Problem[] {
  const name = quote(scenario);
  if (result === 'passed') return [];
  if (result === 'failed') return [problem('tests-failed', `The test of ${name} fails.`)];
  if (result === 'skipped')
    return [problem('skipped', `The test of ${name} is skipped or expected to fail. Make it run and pass.`)];
  const message = test
    ? `The test of ${name} in ${quote(file ?? '')} was not seen to run. Put it where the test command finds it.`
    : `No test is named after the scenario ${name}. Write one with that name.`;
  return [problem('no-test', message)];
}
