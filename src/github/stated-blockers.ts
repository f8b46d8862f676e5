import type { Issue, Link } from '../core/spec/issue.js';
import { nameOf, type Reference } from '../core/spec/references.js';
import { MOST } from '../core/spec/size.js';
import { linkTo } from '../core/spec/tree.js';
import type { GitHub } from './client.js';
import { readLinks } from './issue-links.js';
import type { People } from './people.js';

/** Adds to open issues the blockers that their bodies name. One that cannot be looked up stays unresolved. */
export async function addStatedBlockers(
  github: GitHub,
  people: People,
  stated: ReadonlyMap<Issue, readonly Reference[]>,
): Promise<void> {
  const issues = [...stated.keys()];
  const parentOf = new Map(issues.flatMap((parent) => parent.children.map(({ number }) => [number, parent.number])));
  const atHand = new Map(
    issues
      .filter(({ state, children }) => state === 'open' || children.length === 0)
      .map((issue) => [`#${issue.number}`, linkTo(issue)]),
  );
  const named: { issue: Issue; reference: Reference; mayLook: boolean }[] = [];
  for (const issue of issues.filter(({ state }) => state === 'open')) {
    if ((stated.get(issue) ?? []).length > MOST.blockers) {
      issue.blockers.push({ name: `too many issues (a body may name ${MOST.blockers})`, state: 'open' });
      continue;
    }
    // A line that names the issue's own Feature or Epic only says where it belongs.
    const parent = parentOf.get(issue.number) ?? 0;
    const known = [`#${parent}`, `#${parentOf.get(parent) ?? 0}`, ...issue.blockers.map(({ name }) => name)];
    for (const reference of (stated.get(issue) ?? []).filter((one) => !known.includes(nameOf(one)))) {
      // An outsider's line must not make our token tell of another repository.
      named.push({ issue, reference, mayLook: !reference.repository || (await people.mayWrite(issue.author)) });
    }
  }
  const wanted = named.filter(({ reference, mayLook }) => mayLook && !atHand.has(nameOf(reference)));
  const found = await readLinks(
    github,
    issues[0]?.repository ?? '',
    wanted.map(({ reference }) => reference),
  );
  for (const { issue, reference } of named) {
    const name = nameOf(reference);
    const unknown: Link = { name: `${name} (not found)`, state: 'open' };
    issue.blockers.push(atHand.get(name) ?? found.get(name) ?? unknown);
  }
}
