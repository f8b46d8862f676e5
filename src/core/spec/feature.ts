import type { Token } from 'marked';
import type { Delivery } from '../config/config.js';
import { readAreas } from './areas.js';
import type { Issue } from './issue.js';
import { entries, field, type Heading, headings, parsedBodyOf, section } from './markdown.js';
import { type NamedPaths, readNamedPaths } from './paths.js';
import type { Scenarios } from './scenarios.js';
import { readStories, type Story } from './stories.js';
import { type PlanItem, readTracePlan } from './trace-plan.js';
import { readTrace, type Trace } from './trace.js';
import { isFilled } from './wording.js';

export interface Feature extends Issue, Scenarios {
  delivery: Delivery;
  stories: Story[];
  hasCriteria: boolean;
  items: PlanItem[];
  /** The issue that each Trace Plan item links, if any. */
  plan: (number | undefined)[];
  /** In Trace Plan order, then those that the plan leaves out. */
  traces: Trace[];
  /** Its own and its Traces'. None, which means any file, when neither it nor one of its Traces says. */
  areas: string[];
  named: NamedPaths;
}

/** Under any story, or at the top level. */
function hasCriteria(body: readonly Token[]): boolean {
  let under: Heading | undefined;
  return headings(body).some((heading, nth, all) => {
    if (/^acceptance criteria\b/i.test(heading.title)) under = heading;
    else if (under && heading.depth <= under.depth) under = undefined;
    return under && entries(body.slice(heading.index + 1, all[nth + 1]?.index)).some(isFilled);
  });
}

export function readFeature(issue: Issue, delivery: Delivery): Feature {
  const body = parsedBodyOf(issue);
  const items = readTracePlan(body, issue.repository);
  const itemOf = new Map(items.toReversed().map((item) => [item.issue, item]));
  const place = ({ number }: Issue): number => itemOf.get(number)?.ordinal ?? Number.MAX_SAFE_INTEGER;
  const traces = issue.children
    .toSorted((a, b) => place(a) - place(b))
    .flatMap((child) => readTrace(child) ?? [])
    .map((trace) => ({ ...trace, position: trace.position ?? itemOf.get(trace.number)?.position }));
  const override = /^\W*(staged|trunk)\b(?!.*\b(?:staged|trunk)\b)/i.exec(
    field(section(body, /^delivery override$/i), 'mode'),
  )?.[1];
  const own = readAreas(body);
  const live = traces.filter(({ state }) => state !== 'dropped');
  const unbounded = own.length === 0 && live.some(({ areas }) => areas.length === 0);
  return {
    ...issue,
    ...readStories(body),
    delivery: (override?.toLowerCase() as Delivery | undefined) ?? delivery,
    hasCriteria: hasCriteria(body),
    items,
    plan: items.map((item) => item.issue),
    traces,
    areas: unbounded ? [] : [...new Set([...own, ...live.flatMap((trace) => trace.areas)])],
    named: readNamedPaths(body, 'feature'),
  };
}
