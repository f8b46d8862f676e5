import type { Evidence } from '../../core/proof/evidence.js';
import { Failure } from '../../core/failure.js';
import type { SuiteRun } from '../../core/proof/run.js';
import type { TestSettings } from '../../core/proof/suites.js';
import type { Bench } from './bench.js';

export interface Subject {
  /** A repository of ours, never a checkout, that holds the commits. */
  source: string;
  commit: string;
  settings: TestSettings;
}

export interface Claim extends Subject {
  /** The names of the claimed scenarios. */
  scenarios: readonly string[];
  /** The Feature's other scenarios, so that a test of theirs is not taken for a claimed one. */
  otherScenarios?: readonly string[];
}

export interface Baseline {
  /** `none`: the repository has no test suite yet, so a Skeleton may create it. */
  state: 'green' | 'red' | 'none';
  evidence: Evidence;
  /** The tests that ran there. Unbounded: it is for `prove`, not for a result. */
  suites: SuiteRun[];
}

const pending = (): Promise<never> => Promise.reject(new Failure('unavailable', 'proof is not built yet'));

/** Runs every suite on the commit that work would start from. */
export const checkBase: (bench: Bench, subject: Subject) => Promise<Baseline> = pending;

/** Proves `commit` against `base`. A `baseline` of that base saves a run. */
export const prove: (bench: Bench, claim: Claim & { base: string; baseline?: Baseline }) => Promise<Evidence> = pending;

/** For a rebased tree: the suite passes, and each scenario still has its test. */
export const reprove: (bench: Bench, claim: Claim) => Promise<Evidence> = pending;
