import type { Delivery } from '../config/config.js';
import { kindOf } from '../spec/issue.js';
import { nameKey } from '../spec/scenarios.js';
import { type Epic, type Feature, unitsOf } from '../spec/tree.js';
import { issueList, quote } from '../text.js';
import { blockersOf, cyclesOf } from './blockers.js';
import { subPhases } from './order.js';

export interface Finding {
  kind: 'missing-section' | 'contradiction' | 'partition' | 'unresolved-dependency' | 'circular-dependency';
  issues: number[];
  message: string;
}

export interface Plan {
  findings: Finding[];
  features: { number: number; delivery: Delivery; subPhases: number[][] }[];
}

function missing(issue: number, what: string): Finding {
  return { kind: 'missing-section', issues: [issue], message: `#${issue} ${what}.` };
}

function* gaps(feature: Feature): Generator<Finding> {
  const { number, traces, plan } = feature;
  if (traces.length === 0) yield missing(number, 'has no Trace among its sub-issues');
  if (plan.length === 0) yield missing(number, 'has no Trace Plan');
  if (feature.scenarios.length === 0) yield missing(number, 'has no Gherkin scenario');
  for (const line of feature.gherkinErrors) yield missing(number, `has Gherkin that cannot be read at ${quote(line)}`);
  for (const [index, linked] of plan.entries()) {
    if (traces.some((trace) => trace.number === linked)) continue;
    yield missing(number, `links none of its own Traces in item ${index + 1} of its Trace Plan`);
  }
  for (const trace of traces.filter(({ state }) => state === 'open')) {
    if (plan.length > 0 && !plan.includes(trace.number))
      yield missing(trace.number, `is not in the Trace Plan of #${number}`);
    if (!trace.story) yield missing(trace.number, 'has no Story');
    if (trace.claims.length === 0) yield missing(trace.number, 'has no Scenario Claim');
  }
}

function* partition({ number, scenarios, traces }: Feature): Generator<Finding> {
  const claims = traces
    .filter(({ state }) => state !== 'dropped')
    .flatMap((trace) => trace.claims.map((name) => ({ name, key: nameKey(name), by: trace.number })));
  const known = new Set(scenarios.map(({ name }) => nameKey(name)));
  for (const { name, by } of claims.filter(({ key }) => !known.has(key))) {
    yield {
      kind: 'contradiction',
      issues: [by, number],
      message: `#${by} claims ${quote(name)}, which is not a scenario of #${number}.`,
    };
  }
  for (const { name } of scenarios) {
    const owners = claims.filter(({ key }) => key === nameKey(name)).map(({ by }) => by);
    if (owners.length === 1) continue;
    yield {
      kind: 'partition',
      issues: [number, ...owners],
      message: `${quote(name)} of #${number} is claimed by ${issueList(owners) || 'no Trace'}.`,
    };
  }
}

function* findings(epic: Epic): Generator<Finding> {
  const inside = new Set(
    unitsOf(epic)
      .filter(({ state }) => state === 'open')
      .map(({ number }) => number),
  );
  if (!epic.goal) yield missing(epic.number, 'has no Goal');
  if (epic.features.length === 0) yield missing(epic.number, 'has no Feature among its sub-issues');
  for (const child of [epic, ...epic.features].flatMap(({ children }) => children)) {
    if (child.state === 'open' && !kindOf(child))
      yield missing(child.number, 'has no `feature` or `trace` label, so it is left to a person');
  }
  for (const feature of epic.features.filter(({ state }) => state === 'open')) {
    yield* gaps(feature);
    yield* partition(feature);
    for (const { name, number } of blockersOf(epic, feature)) {
      if (inside.has(number ?? 0)) continue;
      const message = `#${feature.number} is blocked by ${name}, which is not complete and which this Epic will not build.`;
      yield { kind: 'unresolved-dependency', issues: number ? [feature.number, number] : [feature.number], message };
    }
  }
  for (const cycle of cyclesOf(epic)) {
    const path = [...cycle, cycle[0]].map((number) => `#${String(number)}`).join(' → ');
    yield { kind: 'circular-dependency', issues: cycle, message: `These wait for each other: ${path}.` };
  }
}

export function planOf(epic: Epic): Plan {
  return {
    findings: [...findings(epic)],
    features: epic.features.map((feature) => ({
      number: feature.number,
      delivery: feature.delivery,
      subPhases: subPhases(feature),
    })),
  };
}
