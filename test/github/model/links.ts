import { nodeId } from './accounts.js';
import type { Issue } from './issues.js';
import { touch } from './posts.js';
import { invalid, notFound } from './refusal.js';
import type { World } from './world.js';

/** Links name an issue by its database id, never by its number. */
export function issueWithId(world: World, id: number): Issue {
  return (world.nodes.get(nodeId('I', id)) as Issue | undefined) ?? notFound();
}

const lineage = (issue: Issue | undefined): Issue[] => (issue ? [issue, ...lineage(issue.parent)] : []);
const height = (issue: Issue): number => 1 + Math.max(0, ...issue.subIssues.map(height));

export function addSubIssue(parent: Issue, child: Issue, replaceParent = false): void {
  const refuse = (message: string) => invalid('Issue', { field: 'sub_issue_id', message });
  if (child.parent === parent) refuse('Issue may not contain duplicate sub-issues');
  if (child.parent && !replaceParent) refuse('Sub issue may only have one parent');
  if (lineage(parent).includes(child)) refuse('Sub issue may not create a circular dependency');
  if (child.repo.owner !== parent.repo.owner) refuse('Sub issue must have the same owner as the parent');
  if (parent.subIssues.length >= 100) refuse('Parent cannot have more than 100 sub-issues');
  if (lineage(parent).length + height(child) > 8) refuse('You can’t add more than 7 layers of sub-issues');
  if (child.parent) removeSubIssue(child.parent, child);
  child.parent = parent;
  parent.subIssues.push(child);
  [parent, child].forEach(touch);
}

export function removeSubIssue(parent: Issue, child: Issue): void {
  if (child.parent !== parent) notFound();
  parent.subIssues = parent.subIssues.filter((other) => other !== child);
  child.parent = undefined;
  [parent, child].forEach(touch);
}

export function moveSubIssue(parent: Issue, child: Issue, side: 'before' | 'after', sibling: Issue): void {
  const others = parent.subIssues.filter((other) => other !== child);
  if (child.parent !== parent || !others.includes(sibling)) {
    invalid('Issue', { message: 'Both issues must be sub-issues of the parent' });
  }
  parent.subIssues = others.toSpliced(others.indexOf(sibling) + (side === 'after' ? 1 : 0), 0, child);
}

/** Accepts cycles: how far GitHub looks for them is unconfirmed, so a reader must cope with them. */
export function addBlocker(issue: Issue, blocker: Issue): void {
  const refuse = (message: string) => invalid('Issue', { field: 'issue_id', message });
  if (issue === blocker) refuse('Target issue cannot be the same as the source issue');
  if (issue.blockedBy.includes(blocker)) refuse('Target issue has already been taken');
  if (issue.blockedBy.length >= 50 || blocker.blocking.length >= 50)
    refuse('An issue can have at most 50 dependencies of each kind');
  issue.blockedBy.push(blocker);
  blocker.blocking.push(issue);
  [issue, blocker].forEach(touch);
}

export function removeBlocker(issue: Issue, blocker: Issue): void {
  if (!issue.blockedBy.includes(blocker)) notFound();
  issue.blockedBy = issue.blockedBy.filter((other) => other !== blocker);
  blocker.blocking = blocker.blocking.filter((other) => other !== issue);
  [issue, blocker].forEach(touch);
}
