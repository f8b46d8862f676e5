import type { Files } from '../../core/proof/files.js';
import { readJunit } from '../../core/proof/junit.js';
import { readOutput } from '../../core/proof/output.js';
import { isGreen, type SuiteRun, type TestRun } from '../../core/proof/run.js';
import type { Suite } from '../../core/proof/suites.js';
import type { Variants } from '../../git/variants.js';
import type { Bench } from './bench.js';
import { readReports } from './reports.js';

/** Has pytest name the tests that pass, and go on past a file that does not load. Either way that run fails. */
const VARIABLES = { PYTEST_ADDOPTS: '-rap --continue-on-collection-errors' };

export interface Settled {
  run: TestRun;
  /** The failure before a run that passed. */
  flake?: TestRun;
}

/** Runs some suites on commits and variations of them, each time in a fresh checkout. */
export class Runner {
  constructor(
    private readonly bench: Bench,
    private readonly variants: Variants,
    readonly suites: readonly Suite[],
    private readonly parent: string,
  ) {}

  private async runSuite(checkout: string, suite: Suite): Promise<SuiteRun> {
    // A report that was committed, or left by setup or another suite, says nothing about this run.
    const stale = new Set(await readReports(checkout, suite.junit));
    const { code, output } = await this.bench.run(checkout, suite.test, VARIABLES);
    const written = await readReports(checkout, suite.junit);
    const reports = (written ?? [])
      .filter((text) => !stale.has(text))
      .map((text) => ({ text, tests: readJunit(text) }))
      .filter(({ tests }) => tests);
    const ran = { suite, ok: code === 0, output };
    if (reports.length === 0) return { ...ran, tests: readOutput(output), oversized: !written };
    return {
      ...ran,
      tests: reports.flatMap(({ tests = [] }) => tests),
      report: reports.map(({ text }) => text).join('\n'),
    };
  }

  async run(subject: string | Files): Promise<TestRun> {
    const commit = typeof subject === 'string' ? subject : await this.variants.commit(subject, this.parent);
    const checkout = await this.bench.checkOut(this.variants.folder, commit);
    const setup = await this.bench.setUp(checkout);
    if (setup && setup.code !== 0) return { setupFailure: setup.output, suites: [] };
    const suites: SuiteRun[] = [];
    for (const suite of this.suites) suites.push(await this.runSuite(checkout, suite));
    return { suites };
  }

  /** Runs a failure once more before believing it. */
  async settle(subject: string | Files): Promise<Settled> {
    const first = await this.run(subject);
    if (isGreen(first)) return { run: first };
    const run = await this.run(subject);
    return isGreen(run) ? { run, flake: first } : { run };
  }
}
