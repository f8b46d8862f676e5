import type { Delivery } from '../config/config.js';
import { readAreas } from './areas.js';
import { type Issue, kindOf, type Link } from './issue.js';
import { entries, field, parseBody, references, section, source } from './markdown.js';
import { readScenarios, type Scenario } from './scenarios.js';

export interface Trace extends Issue {
  story: string;
  /** The names of the scenarios that it builds. */
  claims: string[];
  position?: 'skeleton' | 'extension' | 'deepening';
  buildsOn: number[];
  areas: string[];
}

export interface Feature extends Issue {
  delivery: Delivery;
  scenarios: Scenario[];
  gherkinErrors: string[];
  /** The issue that each Trace Plan item links, if any. */
  plan: (number | undefined)[];
  /** In Trace Plan order, then those that the plan leaves out. */
  traces: Trace[];
  /** Its own and its Traces'. */
  areas: string[];
}

export interface Epic extends Issue {
  goal: string;
  features: Feature[];
}

function readTrace(issue: Issue): Trace {
  const body = parseBody(issue.body);
  const spine = source(section(body, /^spine position$/i));
  return {
    ...issue,
    story: source(section(body, /^story$/i)),
    claims: entries(
      section(body, /^scenario claims?$/i).filter((token) => token.type === 'list' || /^scenario\s*:/i.test(token.raw)),
    )
      .map((entry) => entry.replace(/^scenario( outline)?\s*:\s*/i, ''))
      .filter(Boolean),
    position: /skeleton|extension|deepening/i
      .exec(spine.split(/builds on/i)[0] ?? '')?.[0]
      .toLowerCase() as Trace['position'],
    buildsOn: references(/builds on(.*)/is.exec(spine)?.[1] ?? ''),
    areas: readAreas(body),
  };
}

function readFeature(issue: Issue, delivery: Delivery): Feature {
  const body = parseBody(issue.body);
  const plan = entries(section(body, /^trace plan$/i).filter((token) => token.type === 'list')).map(
    (item) => references(item.replace(/"[^"]*"|“[^”]*”/g, ''))[0],
  );
  const place = ({ number }: Issue): number => (plan.includes(number) ? plan.indexOf(number) : plan.length);
  const traces = issue.children
    .filter((child) => kindOf(child) === 'trace')
    .sort((a, b) => place(a) - place(b))
    .map(readTrace);
  const override = /^\W*(staged|trunk)\W*$/i.exec(field(section(body, /^delivery override$/i), 'mode'))?.[1];
  return {
    ...issue,
    ...readScenarios(body),
    delivery: (override?.toLowerCase() as Delivery | undefined) ?? delivery,
    plan,
    traces,
    areas: [...new Set([...readAreas(body), ...traces.flatMap((trace) => trace.areas)])],
  };
}

export function readEpic(issue: Issue, delivery: Delivery): Epic {
  return {
    ...issue,
    goal: source(section(parseBody(issue.body), /^goals?$/i)),
    features: issue.children
      .filter((child) => kindOf(child) === 'feature')
      .map((child) => readFeature(child, delivery)),
  };
}

/** An Epic, its Features and their Traces. */
export function unitsOf(epic: Epic): Issue[] {
  return [epic, ...epic.features.flatMap((feature) => [feature, ...feature.traces])];
}

/** Every child of an issue, whatever its kind and repository. */
export function childrenOf(issue: Issue): Link[] {
  return [...issue.children.map(linkTo), ...issue.foreignChildren];
}

export function linkTo({ number, state }: Issue): Link {
  return { name: `#${number}`, number, state };
}

/** The Feature or Trace with a number, and where it stands. */
export function locate(
  epics: readonly Epic[],
  issue: number,
): { epic: Epic; feature: Feature; trace?: Trace } | undefined {
  for (const epic of epics) {
    for (const feature of epic.features) {
      const trace = feature.traces.find(({ number }) => number === issue);
      if (trace ?? feature.number === issue) return { epic, feature, trace };
    }
  }
  return undefined;
}
