import type { Issue } from '../../src/core/spec/issue.js';
import { readEpic } from '../../src/core/spec/tree.js';
import { epicBody, featureBody, traceBody, type TraceSpec } from '../fixtures/specs.js';

export function issue(number: number, label: string, body: string, rest: Partial<Issue> = {}): Issue {
  const empty = { blockers: [], children: [], foreignChildren: [] };
  return {
    number,
    title: `${label} ${number}`,
    body,
    state: 'open',
    labels: [label],
    author: 'writer',
    editedAt: '',
    ...empty,
    ...rest,
  };
}

/** A Feature whose Traces are numbered from `first`, each claiming a scenario of its own. */
export function feature(number: number, first: number, traces: TraceSpec[], rest: Partial<Issue> = {}): Issue {
  const plan = traces.map((_, index) => ({ issue: first + index, claims: [`Step ${first + index}`] }));
  const children = traces.map((spec, index) =>
    issue(
      first + index,
      'trace',
      traceBody({ position: index ? 'Deepening' : 'Skeleton', claims: plan[index]?.claims, ...spec }),
    ),
  );
  return issue(number, 'feature', featureBody({ plan }), { children, ...rest });
}

export const epicOf = (...children: Issue[]) => readEpic(issue(1, 'epic', epicBody(), { children }), 'staged');
export const blockedBy = (...numbers: number[]) => ({
  blockers: numbers.map((number) => ({ name: `#${number}`, number, state: 'open' as const })),
});
