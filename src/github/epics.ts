import { type Issue, type Kind, kindOf } from '../core/spec/issue.js';
import type { GitHub } from './client.js';
import type { Family } from './family.js';
import type { Filed } from './issues.js';
import type { People } from './people.js';
import { addStatedBlockers } from './stated-blockers.js';

/** An Epic or a Feature with all that is under it. */
export interface Tree {
  issue: Issue;
  /** For a Feature: its Epic, with that Epic's children but not theirs. */
  epic?: Issue;
}

const TRACE_KINDS: readonly Kind[] = ['trace', 'task'];

function isFeature(issue: Issue): boolean {
  return kindOf(issue) === 'feature';
}

/**
 * The tree under each numbered issue. Requests go by level, never by issue, and the levels are read apart:
 * GitHub prices a nested query as if every page were full.
 */
export async function readTrees(
  github: GitHub,
  people: People,
  family: Family,
  numbers: readonly number[],
): Promise<(Tree | 'pull' | undefined)[]> {
  const roots = await family.whole(numbers);
  const lone = roots.filter(isFeature);
  const epics = roots.filter((root) => !isFeature(root));
  const epicOf = await family.epicsOf(lone);
  const parents = [...new Set([...epics, ...epicOf.values()])];
  await family.adopt(parents, ['feature']);

  const listed = epics.flatMap(({ children }) => children.filter(isFeature));
  const features = await family.whole([...lone, ...listed].map(({ number }) => number));
  await family.adopt(features, TRACE_KINDS);
  const whole = (child: Filed): Filed => features.find(({ number }) => number === child.number) ?? child;
  for (const parent of parents) parent.children = parent.children.map(whole);
  const all = [...parents, ...features.flatMap((feature) => [feature, ...feature.children])];
  await addStatedBlockers(github, people, new Map(all.map((issue) => [issue, family.links(issue).blockers])));

  return numbers.map((number) => {
    const issue = roots.find((root) => root.number === number);
    return issue ? { issue, epic: epicOf.get(issue) } : family.isPull(number) ? 'pull' : undefined;
  });
}
