import { type Issue, kindOf } from '../spec/issue.js';
import { headings, parseBody } from '../spec/markdown.js';
import type { Epic, Feature, Trace } from '../spec/tree.js';
import { quote } from '../text.js';
import { type Finding, stillOpen } from './finding.js';
import { spineFaults } from './spine.js';

/** What an issue lacks, as the rest of a sentence that begins with its number. */
type Gaps = Generator<string>;

function* unmarked({ children }: Issue, built: readonly Issue[], label: string): Generator<[number, string]> {
  const numbers = new Set(built.map(({ number }) => number));
  for (const child of stillOpen(children).filter(({ number }) => !numbers.has(number))) {
    const kind = kindOf(child);
    if (!kind) yield [child.number, `has no \`${label}\` label, so it is left to a person`];
    else if (kind === 'task' && headings(parseBody(child.body)).some(({ title }) => /^gherkin$/i.test(title)))
      yield [child.number, 'is a Task with no readable scenario under Gherkin, so it is left to a person'];
    else if (kind !== 'task' && kind !== 'bug')
      yield [child.number, `is marked \`${kind}\` where a \`${label}\` belongs, so it is left to a person`];
  }
}

function* epicGaps({ goal, boundedContext, features, breakdown, children }: Epic): Gaps {
  if (!goal) yield 'has no Goal';
  if (!boundedContext) yield 'has no Bounded Context';
  if (features.length === 0) yield 'has no Feature among its sub-issues or in its Feature Breakdown';
  const own = new Set(children.map(({ number }) => number));
  for (const listed of breakdown)
    if (listed && !own.has(listed)) yield `lists #${listed} in its Feature Breakdown, which is not one of its Features`;
}

function* gherkinGaps({ scenarios, gherkinErrors }: Trace['own']): Gaps {
  for (const line of gherkinErrors) yield `has Gherkin that cannot be read at ${quote(line)}`;
  for (const { name, steps } of scenarios) if (!steps) yield `has no steps in the scenario ${quote(name)}`;
}

function* featureGaps(feature: Feature): Gaps {
  const { traces, items, stories, scenarios } = feature;
  if (traces.length === 0) yield 'has no Trace among its sub-issues or in its Trace Plan';
  if (!feature.hasCriteria) yield 'has no Acceptance Criteria';
  yield* gherkinGaps(feature);
  // Older Tasks come with their own Gherkin, and with no plan.
  if (traces.length > 0 && traces.every(({ task }) => task)) return;
  if (items.length === 0) yield 'has no Trace Plan';
  if (scenarios.length === 0) yield 'has no Gherkin scenario';
  else if (stories.flatMap((story) => story.scenarios).length === scenarios.length) {
    for (const { name } of stories.filter((story) => story.scenarios.length === 0))
      yield `has no Gherkin scenario for the story ${quote(name)}`;
  }
  const own = new Set(traces.map(({ number }) => number));
  for (const { ordinal, issue, ticked } of items)
    if (!ticked && !own.has(issue ?? 0)) yield `links none of its own Traces in item ${ordinal} of its Trace Plan`;
}

function* traceGaps({ number, plan }: Feature, trace: Trace): Gaps {
  if (trace.task) {
    if (!trace.task.hasContracts) yield 'has no Contracts & Interfaces';
    yield* gherkinGaps(trace.own);
    return;
  }
  if (plan.length > 0 && !plan.includes(trace.number)) yield `is not in the Trace Plan of #${number}`;
  if (!trace.story) yield 'has no Story';
  if (trace.claims.length === 0) yield 'has no Scenario Claim';
}

/** What the open issues of an Epic lack. */
export function gaps(epic: Epic): Finding[] {
  const of = ({ number }: Issue, found: Gaps): [number, string][] => [...found].map((what) => [number, what]);
  const all = [
    ...(epic.lone ? [] : [...of(epic, epicGaps(epic)), ...unmarked(epic, epic.features, 'feature')]),
    ...stillOpen(epic.features).flatMap((feature) => [
      ...of(feature, featureGaps(feature)),
      ...of(feature, spineFaults(feature)),
      ...unmarked(feature, feature.traces, 'trace'),
      ...stillOpen(feature.traces).flatMap((trace) => of(trace, traceGaps(feature, trace))),
    ]),
  ];
  return all.map(([issue, what]) => ({ kind: 'missing-section', issues: [issue], message: `#${issue} ${what}.` }));
}
