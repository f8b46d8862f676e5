import { claimsOf } from '../spec/claims.js';
import type { Feature, Trace } from '../spec/tree.js';
import { nameKey } from '../spec/wording.js';
import { issueList, quote } from '../text.js';
import { type Finding, notDropped, numbersOf, stillOpen } from './finding.js';

function contradiction(traces: readonly Trace[], { number }: Feature, message: string): Finding {
  return { kind: 'contradiction', issues: [...numbersOf(traces), number], message };
}

function* inClaims(feature: Feature): Generator<Finding> {
  const traces = stillOpen(feature.traces).filter(({ task }) => !task);
  const copies = new Map(traces.map((trace) => [trace, Map.groupBy(trace.own.scenarios, ({ name }) => nameKey(name))]));
  for (const { trace, name, scenarios } of claimsOf(feature, traces)) {
    const [original, twin] = scenarios;
    const copy = copies.get(trace)?.get(nameKey(name))?.[0];
    const says = (text: string): Finding =>
      contradiction([trace], feature, `#${trace.number} ${text} #${feature.number}.`);
    if (!original) yield says(`claims ${quote(name)}, which is not a scenario of`);
    else if (twin) yield says(`claims ${quote(name)}, which is the name of more than one scenario of`);
    else if (copy?.steps && copy.steps !== original.steps)
      yield says(`has a synced copy of ${quote(original.name)} that differs from the scenario in`);
  }
}

function* amongTasks(feature: Feature): Generator<Finding> {
  const written = notDropped(feature.traces)
    .filter(({ task }) => task)
    .sort((a, b) => a.number - b.number)
    .flatMap((trace) => trace.claims.map((name) => ({ trace, name })));
  for (const twins of Map.groupBy(written, ({ name }) => nameKey(name)).values()) {
    const tasks = twins.map(({ trace }) => trace);
    if (twins.length < 2 || stillOpen(tasks).length === 0) continue;
    const message = `More than one scenario of ${issueList(numbersOf(tasks))} is named ${quote(twins[0]?.name ?? '')}.`;
    yield contradiction(stillOpen(tasks), feature, message);
  }
}

/** Those that take no judgement to see. */
export function* contradictions(feature: Feature): Generator<Finding> {
  yield* inClaims(feature);
  yield* amongTasks(feature);
}
