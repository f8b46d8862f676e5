import type { Token } from 'marked';
import type { Delivery } from '../config/config.js';
import { remembered } from '../remember.js';
import { type Feature, readFeature } from './feature.js';
import { type Issue, kindOf, type Link } from './issue.js';
import { readBreakdown } from './links.js';
import { filled, headings, parseBody, section } from './markdown.js';
import type { Trace } from './trace.js';

export type { Feature, Trace };

/** What is planned and approved as one: an Epic, or a lone Feature, which is then also its own only Feature. */
export interface Epic extends Issue {
  goal: string;
  boundedContext: string;
  /** The issue that each Feature Breakdown item links, if any. */
  breakdown: (number | undefined)[];
  features: Feature[];
  /** Present for a lone Feature, with the Epic that it belongs to, if any. */
  lone?: { epic?: Issue };
  /** The paths that its issues take to exist, and that the target lacks. */
  absent?: string[];
}

const NEXT_SECTION =
  /^(context|goals?|stakeholders|success metrics|out of scope|risks|feature breakdown|user stories)$/i;

/** The template leaves an empty heading under this one, and people type into it. */
function boundedContextIn(body: readonly Token[]): string {
  const name = /^bounded contexts?$/i;
  const all = headings(body);
  const [start, next] = all.slice(
    Math.max(
      0,
      all.findIndex(({ title }) => name.test(title)),
    ),
  );
  const adjoins = start && next && body.slice(start.index + 1, next.index).every(({ type }) => type === 'space');
  const typed = adjoins && name.test(start.title) && !NEXT_SECTION.test(next.title);
  return typed ? next.text : filled(section(body, name));
}

export function readAims({
  body: text,
  repository,
}: Pick<Issue, 'body' | 'repository'>): Pick<Epic, 'goal' | 'boundedContext' | 'breakdown'> {
  const body = parseBody(text);
  return {
    goal: filled(section(body, /^goals?$/i)),
    boundedContext: boundedContextIn(body),
    breakdown: readBreakdown(body, repository),
  };
}

export function readEpic(issue: Issue, delivery: Delivery): Epic {
  const features = issue.children.filter((child) => kindOf(child) === 'feature');
  return { ...issue, ...readAims(issue), features: features.map((child) => readFeature(child, delivery)) };
}

/** An Epic's blockers, but for its own children: that they come first is no reason for them to wait. */
export function outsideBlockers({ blockers, children }: Issue): Link[] {
  if (blockers.length === 0) return [];
  const inside = new Set(children.flatMap((child) => [child, ...child.children]).map(({ number }) => number));
  return blockers.filter(({ number }) => !inside.has(number ?? 0));
}

/** One Feature as a root of its own, with the goal, labels and blockers of its Epic. */
export function readLoneFeature(issue: Issue, epic: Issue | undefined, delivery: Delivery): Epic {
  return {
    ...issue,
    ...readAims(epic ?? issue),
    breakdown: [],
    labels: [...new Set([...issue.labels, ...(epic?.labels ?? [])])],
    blockers: epic ? outsideBlockers(epic) : [],
    features: [readFeature(issue, delivery)],
    lone: { epic },
  };
}

/** An Epic, its Features and their Traces. */
export const unitsOf = remembered((epic: Epic): readonly Issue[] => {
  const units: Issue[] = epic.lone ? [] : [epic];
  for (const feature of epic.features) units.push(feature, ...feature.traces);
  return units;
});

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
