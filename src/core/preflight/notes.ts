import { remembered } from '../remember.js';
import type { Issue } from '../spec/issue.js';
import { childrenOf, type Epic, type Feature, type Trace } from '../spec/tree.js';
import { nameKey } from '../spec/wording.js';
import { count, issueList, list, quote } from '../text.js';
import { absentPaths, mayBeCreated } from './codebase.js';
import { numbersOf, stillOpen } from './finding.js';

function differ(a: readonly string[], b: readonly string[]): boolean {
  const key = (names: readonly string[]): string => [...new Set(names.map(nameKey))].sort().join('\n');
  return a.length > 0 && b.length > 0 && key(a) !== key(b);
}

/** Whether the Trace Plan or the synced copy lists other scenarios than the Scenario Claim, which is what counts. */
function isStale({ items }: Feature, { number, claims, own }: Trace): boolean {
  const planned = items.find(({ issue }) => issue === number)?.claims ?? [];
  return (
    differ(claims, planned) ||
    differ(
      claims,
      own.scenarios.map(({ name }) => name),
    )
  );
}

function* about(issues: readonly Issue[], what: string): Generator<string> {
  if (issues.length > 0) yield `${what}: ${issueList(numbersOf(issues))}.`;
}

function* notes(epic: Epic): Generator<string> {
  const features = stillOpen(epic.features);
  const traces = features.flatMap((feature) => stillOpen(feature.traces));
  yield* about(
    traces.filter(({ labels }) => !labels.includes('designed')),
    'Not labelled `designed`',
  );
  yield* about(
    traces.filter(({ areas }) => areas.length === 0),
    'No Impacted Areas, so each runs alone',
  );
  yield* about(
    features.flatMap((feature) => stillOpen(feature.traces).filter((trace) => isStale(feature, trace))),
    'Built to their Scenario Claim, though the Trace Plan or the synced copy lists other scenarios',
  );
  const built = new Set([...features, ...traces].map(({ number }) => number));
  const others = [...(epic.lone ? [] : [epic]), ...features]
    .flatMap(childrenOf)
    .filter(({ number, state }) => state === 'open' && !built.has(number ?? 0));
  if (others.length > 0)
    yield `Left to people, and their parents stay open until they close: ${list(others.map(({ name }) => name))}.`;
  const unfiled = epic.breakdown.length - childrenOf(epic).length;
  if (unfiled > 0 && epic.breakdown.includes(undefined))
    yield `The Feature Breakdown has ${count(unfiled, 'item')} with no issue, which the Epic will not wait for.`;
  for (const { issue, path } of absentPaths(epic))
    if (mayBeCreated(issue)) yield `#${issue.number} names ${quote(path)}, which is not on the target branch yet.`;
}

/** What a reader of the plan should know, though it holds nothing up. */
export const notesOf = remembered((epic: Epic): string[] => [...notes(epic)]);
