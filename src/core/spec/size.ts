import { count } from '../text.js';
import type { Issue } from './issue.js';

/** A Feature's Traces are compared in pairs, and every tick reads a whole Epic. GitHub itself allows 100 sub-issues. */
export const MOST = { children: 250, issues: 1000, blockers: 50 };

/** Why an Epic or a Feature is past a limit, as a clause, if it is. */
export function whyTooLarge(root: Issue): string | undefined {
  const parents = [root, ...root.children];
  const crowded = parents.find(({ children }) => children.length > MOST.children);
  if (crowded) return `#${crowded.number} has more than ${count(MOST.children, 'sub-issue')}`;
  const issues = parents.reduce((sum, { children }) => sum + children.length, 0);
  return issues > MOST.issues
    ? `it has ${count(issues, 'issue')}, and the limit is ${count(MOST.issues, 'issue')}`
    : undefined;
}

export const SPLIT = 'Move some of its issues to another Epic or Feature.';

export function refusalForSize(root: Issue): string | undefined {
  const why = whyTooLarge(root);
  return why && `#${root.number} is too large: ${why}. ${SPLIT}`;
}
