import { shaSchema } from '../ledger/format.js';
import { digest, oneLine } from '../text.js';

/**
 * Who has the last word on each problem. The agent hears of all of them and may mend them in another pass.
 * One that `needs` a person, if it remains, goes to a person at every tolerance.
 */
const NEEDS = {
  unchanged: 'agent',
  'setup-failed': 'agent',
  'tests-failed': 'agent',
  'no-report': 'agent',
  'cannot-fail': 'agent',
  'no-command': 'person',
  'no-test': 'person',
  removed: 'person',
  skipped: 'person',
  loosened: 'person',
  narrowed: 'person',
} as const;

export type ProblemKind = keyof typeof NEEDS;

export interface Problem {
  kind: ProblemKind;
  needs: 'agent' | 'person';
  /** Markdown, with the repository's own text in code spans. It says what is wrong and how to mend it. */
  message: string;
}

const RESULTS = ['passed', 'failed', 'skipped', 'missing'] as const;
const WITHOUT = ['fails', 'passes', 'does-not-load'] as const;

/** `scenario`, `test` and `file` are other people's text: quote them. */
export interface ScenarioRow {
  scenario: string;
  test?: string;
  file?: string;
  result: (typeof RESULTS)[number];
  /** What its test did without the change to the code, where that was tried. */
  without?: (typeof WITHOUT)[number];
}

/** What the engine saw when it ran the tests on one tree. */
export interface Evidence {
  tree: string;
  /** True only when there is no problem at all. */
  passed: boolean;
  /** The end of a failing run's output. */
  detail: string;
  /** Equal for two failures with one cause. Empty when it passed. */
  signature: string;
  scenarios: ScenarioRow[];
  /** The suite failed, then passed. */
  flaky: boolean;
  /** The tests that failed the first time, where the runner named them. */
  flakes: string[];
  problems: Problem[];
}

const LIMIT = { detail: 6000, name: 300, message: 1000, rows: 200, problems: 30, flakes: 20 };

export function problem(kind: ProblemKind, message: string): Problem {
  return { kind, needs: NEEDS[kind], message: oneLine(message, LIMIT.message) };
}

export interface Findings extends Partial<Pick<Evidence, 'detail' | 'scenarios' | 'flaky' | 'flakes'>> {
  problems: Problem[];
  /** What made the suite fail, if it did. */
  cause?: string;
}

/** Gives the verdict on all the findings, then cuts them to size. */
export function evidenceOf(tree: string, findings: Findings): Evidence {
  const { problems, cause, detail = '', scenarios = [], flaky = false, flakes = [] } = findings;
  const short = (name: string): string => oneLine(name, LIMIT.name);
  const passed = problems.length === 0;
  return {
    tree,
    passed,
    detail: detail.slice(-LIMIT.detail),
    signature: passed ? '' : digest(cause ?? problems.map(({ message }) => message).sort()),
    scenarios: scenarios.slice(0, LIMIT.rows).map(({ scenario, test, file, ...rest }) => ({
      scenario: short(scenario),
      ...(test && { test: short(test) }),
      ...(file && { file: short(file) }),
      ...rest,
    })),
    flaky,
    flakes: flakes.slice(0, LIMIT.flakes).map(short),
    problems: problems
      .toSorted((a, b) => Number(b.needs === 'person') - Number(a.needs === 'person'))
      .slice(0, LIMIT.problems),
  };
}

const text = (maxLength: number): object => ({ type: 'string', maxLength });
const listOf = (maxItems: number, items: object): object => ({ type: 'array', maxItems, items });

export const evidenceSchema = {
  type: 'object',
  required: ['tree', 'passed', 'detail', 'signature', 'scenarios', 'flaky', 'flakes', 'problems'],
  properties: {
    tree: shaSchema,
    passed: { type: 'boolean' },
    detail: text(LIMIT.detail),
    signature: text(64),
    scenarios: listOf(LIMIT.rows, {
      type: 'object',
      required: ['scenario', 'result'],
      properties: {
        scenario: text(LIMIT.name),
        test: text(LIMIT.name),
        file: text(LIMIT.name),
        result: { enum: RESULTS },
        without: { enum: WITHOUT },
      },
    }),
    flaky: { type: 'boolean' },
    flakes: listOf(LIMIT.flakes, text(LIMIT.name)),
    problems: listOf(LIMIT.problems, {
      type: 'object',
      required: ['kind', 'needs', 'message'],
      properties: {
        kind: { enum: Object.keys(NEEDS) },
        needs: { enum: ['agent', 'person'] },
        message: text(LIMIT.message),
      },
    }),
  },
};
