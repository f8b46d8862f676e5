import type { Token } from 'marked';
import { type Issue, kindOf } from './issue.js';
import { entries, field, listItems, parsedBodyOf, section } from './markdown.js';
import { leadingReferences, nameOf, type Reference, references, referencesAfter } from './references.js';
import { MOST } from './size.js';
import { readTracePlan } from './trace-plan.js';

/** The links that a body states. They stand in wherever GitHub's own are missing. */
export interface BodyLinks {
  /** From an Epic's Feature Breakdown or a Feature's Trace Plan. */
  children: number[];
  /** From its Context: a Feature's Epic, or a Trace's Feature. */
  parent?: number;
  blockers: Reference[];
}

export const BREAKDOWN = /^features?( breakdown)?$/i;

export function readBreakdown(body: readonly Token[], home?: string): (number | undefined)[] {
  return listItems(section(body, BREAKDOWN))
    .filter(({ text }) => text)
    .map(({ text }) => references(text.split(/blocked by|depends on/i)[0] ?? '', home)[0]);
}

export function readBuildsOn(body: readonly Token[], home?: string): Reference[] {
  return referencesAfter(entries(section(body, /^spine position$/i)), /builds[ -]on/i, home);
}

export function bodyLinks(issue: Issue): BodyLinks {
  const [body, kind, home] = [parsedBodyOf(issue), kindOf(issue), issue.repository];
  const listed = kind === 'feature' ? readTracePlan(body, home).map((item) => item.issue) : readBreakdown(body, home);
  // A line under one of these is about a child, not about the issue itself.
  const aboutChildren = new Set(section(body, /^(features?( breakdown)?|trace plan)$/i));
  const blockers = [
    ...referencesAfter(
      entries(body.filter((token) => !aboutChildren.has(token))),
      /^[^\p{L}\p{N}]*(?:blocked[ -]by|depends[ -]on)/iu,
      home,
    ),
    ...leadingReferences(entries(section(body, /^(blocked by|depends on|dependencies)$/i)), home),
    ...readBuildsOn(body, home),
  ];
  // Each list is cut past its limit, where it can still be seen to be too long.
  return {
    children: [...new Set(listed)].filter((number) => number !== undefined).slice(0, 2 * MOST.children),
    parent: references(field(section(body, /^context$/i), kind === 'feature' ? 'epic' : 'feature'), home)[0],
    blockers: [...new Map(blockers.map((one) => [nameOf(one), one])).values()].slice(0, MOST.blockers + 1),
  };
}
