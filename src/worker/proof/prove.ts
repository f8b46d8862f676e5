import { type Mapping, mapScenarios, rowOf, rowProblems, type Scenarios } from '../../core/proof/claims.js';
import { namesAll } from '../../core/proof/dropped.js';
import { type Evidence, evidenceOf, type ScenarioRow } from '../../core/proof/evidence.js';
import { changeOf, type Files } from '../../core/proof/files.js';
import { harnessOf } from '../../core/proof/harness.js';
import { declaredIn, lineageOf } from '../../core/proof/lineage.js';
import { isGreen, type SuiteRun, testsOf } from '../../core/proof/run.js';
import { testSources } from '../../core/proof/source/declared.js';
import { suitesFor, type TestSettings } from '../../core/proof/suites.js';
import { findingsOf, hasTests, NO_COMMAND, UNCHANGED } from '../../core/proof/verdict.js';
import { weakenedSources } from '../../core/proof/weakened.js';
import { Variants } from '../../git/variants.js';
import type { Bench } from './bench.js';
import { examine } from './examine.js';
import { probe } from './probe.js';
import { Runner } from './runner.js';
import { withTexts } from './trees.js';

export interface Subject {
  /** A repository of ours, never a checkout, that holds the commits. */
  source: string;
  commit: string;
  settings: TestSettings;
}

export type Claim = Subject & Scenarios;

export interface Baseline {
  /** `none`: the repository has no test suite yet, so a Skeleton may create it. */
  state: 'green' | 'red' | 'none';
  evidence: Evidence;
  /** The tests that ran there. Unbounded: it is for `prove`, not for a result. */
  suites: SuiteRun[];
}

/** A commit with every suite. */
async function open(bench: Bench, subject: Subject): Promise<{ tree: string; files: Files; runner: Runner }> {
  const { source, commit, settings } = subject;
  const variants = await Variants.open(source, bench.scratch);
  const suites = suitesFor(settings);
  const files = await withTexts(variants, await variants.list(commit), suites);
  return { tree: await variants.treeOf(commit), files, runner: new Runner(bench, variants, suites, commit) };
}

/** The rows of a red run, which cannot vouch for a test that it does not name. */
const rowsAsReported = (mappings: readonly Mapping[]): ScenarioRow[] => mappings.map((each) => rowOf(each, new Set()));

/** Runs every suite on the commit that work would start from. */
export async function checkBase(bench: Bench, subject: Subject): Promise<Baseline> {
  const { tree, files, runner } = await open(bench, subject);
  if (runner.suites.length === 0)
    return { state: 'none', evidence: evidenceOf(tree, { problems: [NO_COMMAND] }), suites: [] };
  const { run, flake } = await runner.settle(subject.commit);
  const evidence = evidenceOf(tree, findingsOf(run, flake));
  if (!hasTests(files) && testsOf(run).length === 0) return { state: 'none', evidence, suites: [] };
  return { state: isGreen(run) ? 'green' : 'red', evidence, suites: run.suites };
}

/** Proves `commit` against `base`. A `baseline` of that base saves a run. */
export async function prove(bench: Bench, claim: Claim & { base: string; baseline?: Baseline }): Promise<Evidence> {
  const { source, commit, base, settings, baseline } = claim;
  const variants = await Variants.open(source, bench.scratch);
  const tree = await variants.treeOf(commit);
  const listed = changeOf(await variants.list(base), await variants.list(commit));
  const { paths } = listed;
  const suites = suitesFor(settings, paths);
  if (paths.length === 0) return evidenceOf(tree, { problems: [UNCHANGED] });
  if (suites.length === 0) return evidenceOf(tree, { problems: [NO_COMMAND] });

  const before = await withTexts(variants, listed.before, suites, paths);
  const lineage = lineageOf({ before, after: await withTexts(variants, listed.after, suites, paths), paths });
  const commands = suites.map(({ test }) => test);
  const harness = harnessOf(lineage, commands);
  const runner = new Runner(bench, variants, suites, commit);
  const { run, flake } = await runner.settle(commit);
  const findings = findingsOf(run, flake);
  const mappings = mapScenarios(claim, run, declaredIn(lineage.now));
  // A first suite replaces nothing, not even the placeholder that `npm init` writes.
  const first = baseline ? baseline.state === 'none' : !hasTests(before);
  const problems = [...findings.problems, ...weakenedSources(lineage), ...(first ? [] : harness.problems)];
  if (!isGreen(run)) return evidenceOf(tree, { ...findings, problems, scenarios: rowsAsReported(mappings) });

  const then = first ? [] : (baseline ?? (await runner.settle(base)).run).suites;
  const shown = then.filter(({ suite }) => commands.includes(suite.test));
  const examined = await examine(runner, { lineage, harness, mappings, run, base: shown });
  return evidenceOf(tree, { ...findings, ...examined, problems: [...problems, ...examined.problems] });
}

/** For a rebased tree: every suite passes, and each scenario still has its test. */
export async function reprove(bench: Bench, claim: Claim): Promise<Evidence> {
  const { tree, files, runner } = await open(bench, claim);
  if (runner.suites.length === 0) return evidenceOf(tree, { problems: [NO_COMMAND] });
  const { run, flake } = await runner.settle(claim.commit);
  const findings = findingsOf(run, flake);
  const mappings = mapScenarios(claim, run, declaredIn(testSources(files)));
  if (!isGreen(run)) return evidenceOf(tree, { ...findings, scenarios: rowsAsReported(mappings) });

  const unnamed = run.suites.every(namesAll) ? [] : mappings.filter(({ ran }) => ran.length === 0);
  const { started } = await probe(
    runner,
    changeOf(files, files),
    unnamed.flatMap(({ declared }) => declared),
  );
  const scenarios = mappings.map((mapping) => rowOf(mapping, started));
  return evidenceOf(tree, {
    ...findings,
    scenarios,
    problems: [...findings.problems, ...scenarios.flatMap(rowProblems)],
  });
}
