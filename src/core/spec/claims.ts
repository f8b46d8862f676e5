import { remembered } from '../remember.js';
import type { Scenario } from './scenarios.js';
import { storiesMeant } from './stories.js';
import type { Feature, Trace } from './tree.js';
import { nameKey } from './wording.js';

export interface Claim {
  trace: Trace;
  name: string;
  /** What the name may mean: nothing if it is unknown, and several if it is ambiguous. */
  scenarios: Scenario[];
}

const scenarioKey = remembered(({ name }: Scenario): string => nameKey(name));
const byName = remembered((scenarios: readonly Scenario[]) => Map.groupBy(scenarios, scenarioKey));
const namesIn = remembered((claims: readonly string[]) => new Map(claims.map((name) => [nameKey(name), name])));

/** Each Trace's claims, once each. Two stories may use one name, so a Trace's own story is looked in first. */
export function claimsOf(feature: Feature, traces: readonly Trace[]): Claim[] {
  const anywhere = byName(feature.scenarios);
  return traces.flatMap((trace) => {
    const near = byName(
      trace.task ? trace.own.scenarios : storiesMeant(feature.stories, trace.story).flatMap((story) => story.scenarios),
    );
    return [...namesIn(trace.claims)].map(([key, name]) => ({
      trace,
      name,
      scenarios: near.get(key) ?? anywhere.get(key) ?? [],
    }));
  });
}

/** What a Trace is to build: its Feature's text of the scenarios that it claims, or an older Task's own. */
export function scenariosOf(feature: Feature, trace: Trace): Scenario[] {
  return claimsOf(feature, [trace]).flatMap(({ scenarios }) => scenarios);
}
