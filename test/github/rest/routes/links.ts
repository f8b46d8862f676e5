import {
  addBlocker,
  addSubIssue,
  issueWithId,
  moveSubIssue,
  removeBlocker,
  removeSubIssue,
} from '../../model/links.js';
import { invalid, notFound } from '../../model/refusal.js';
import { REPO, route } from '../route.js';
import { issueShape } from '../shapes/issues.js';

const ISSUE = `${REPO}/issues/{issue_number}` as const;

export const linkRoutes = [
  route(`GET ${ISSUE}/parent`, 'issues:read', ({ repo, path }) =>
    issueShape(repo.issue(path.issue_number).parent ?? notFound('No parent issue found')),
  ),

  route(`GET ${ISSUE}/sub_issues`, 'issues:read', ({ repo, path, page }) =>
    page(repo.issue(path.issue_number).subIssues).map(issueShape),
  ),

  route(`POST ${ISSUE}/sub_issues`, 'issues:write', ({ world, repo, path, body }) => {
    const parent = repo.issue(path.issue_number);
    addSubIssue(parent, issueWithId(world, body.sub_issue_id), body.replace_parent);
    return issueShape(parent);
  }),

  route(`DELETE ${ISSUE}/sub_issue`, 'issues:write', ({ world, repo, path, body }) => {
    const parent = repo.issue(path.issue_number);
    removeSubIssue(parent, issueWithId(world, body.sub_issue_id));
    return issueShape(parent);
  }),

  route(`PATCH ${ISSUE}/sub_issues/priority`, 'issues:write', ({ world, repo, path, body }) => {
    const parent = repo.issue(path.issue_number);
    const sibling =
      body.after_id ?? body.before_id ?? invalid('Issue', { message: 'Either after_id or before_id is required' });
    moveSubIssue(
      parent,
      issueWithId(world, body.sub_issue_id),
      body.after_id ? 'after' : 'before',
      issueWithId(world, sibling),
    );
    return issueShape(parent);
  }),

  route(`GET ${ISSUE}/dependencies/blocked_by`, 'issues:read', ({ repo, path, page }) =>
    page(repo.issue(path.issue_number).blockedBy).map(issueShape),
  ),

  route(`GET ${ISSUE}/dependencies/blocking`, 'issues:read', ({ repo, path, page }) =>
    page(repo.issue(path.issue_number).blocking).map(issueShape),
  ),

  route(`POST ${ISSUE}/dependencies/blocked_by`, 'issues:write', ({ world, repo, path, body }) => {
    const issue = repo.issue(path.issue_number);
    addBlocker(issue, issueWithId(world, body.issue_id));
    return issueShape(issue);
  }),

  route(`DELETE ${ISSUE}/dependencies/blocked_by/{issue_id}`, 'issues:write', ({ world, repo, path }) => {
    const issue = repo.issue(path.issue_number);
    removeBlocker(issue, issueWithId(world, path.issue_id));
    return issueShape(issue);
  }),
];
