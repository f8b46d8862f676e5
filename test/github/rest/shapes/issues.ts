import { associationOf } from '../../model/access.js';
import { nodeId } from '../../model/accounts.js';
import { optionalTimestamp, timestamp } from '../../model/clock.js';
import type { Comment } from '../../model/comments.js';
import { urlOf, type Issue, type Item } from '../../model/issues.js';
import type { Label } from '../../model/labels.js';
import type { Post } from '../../model/posts.js';
import type { World } from '../../model/world.js';
import type { Schemas } from '../route.js';
import { urlsUnder, userShape } from './accounts.js';

export const issueApiUrl = (item: Item) => `${item.repo.apiUrl}/issues/${item.number}`;

export function labelShape({ id, nodeId, repo, name, color, description }: Label) {
  const url = `${repo.apiUrl}/labels/${encodeURIComponent(name)}`;
  return { id, node_id: nodeId, url, name, color, description, default: false, archived_at: null, archived_by: null };
}

export function issueTypeShape(world: World, name: string) {
  const id = 100 + world.settings.issueTypes.indexOf(name);
  return { id, node_id: nodeId('IT', id), name, description: null, is_enabled: true };
}

function postShape(post: Post) {
  return {
    id: post.id,
    node_id: post.nodeId,
    user: userShape(post.repo.world, post.author),
    author_association: associationOf(post.repo, post.author),
    created_at: timestamp(post.createdAt),
    updated_at: timestamp(post.updatedAt),
  } as const;
}

export function threadShape(item: Item) {
  const assignees = item.assignees.map((account) => userShape(item.repo.world, account));
  return {
    ...postShape(item),
    number: item.number,
    title: item.title,
    body: item.body || null,
    state: item.state,
    closed_at: optionalTimestamp(item.closedAt),
    html_url: urlOf(item),
    labels: item.labels.map(labelShape),
    assignee: assignees[0] ?? null,
    assignees,
    milestone: null,
    locked: false,
  };
}

export function issueShape(item: Item): Schemas['issue'] {
  const { repo } = item;
  const common = {
    ...threadShape(item),
    url: issueApiUrl(item),
    repository_url: repo.apiUrl,
    ...urlsUnder(issueApiUrl(item), ['comments', 'events', 'labels']),
    comments: item.comments.length,
    closed_by: item.closedBy ? userShape(repo.world, item.closedBy) : null,
  };
  if (item.kind === 'Issue') return { ...common, ...issueOnly(item) };
  const html = urlOf(item);
  const links = {
    url: `${repo.apiUrl}/pulls/${item.number}`,
    html_url: html,
    diff_url: `${html}.diff`,
    patch_url: `${html}.patch`,
  };
  return { ...common, draft: item.draft, pull_request: { ...links, merged_at: optionalTimestamp(item.merge?.at) } };
}

const countOpen = (issues: Issue[]) => issues.filter((issue) => issue.state === 'open').length;

export function subIssuesSummary({ subIssues }: Issue) {
  const [total, completed] = [subIssues.length, subIssues.length - countOpen(subIssues)];
  return { total, completed, percent_completed: total && Math.floor((100 * completed) / total) };
}

function issueOnly(issue: Issue) {
  return {
    state_reason: issue.stateReason ?? null,
    type: issue.type ? issueTypeShape(issue.repo.world, issue.type) : null,
    parent_issue_url: issue.parent ? issueApiUrl(issue.parent) : null,
    sub_issues_summary: subIssuesSummary(issue),
    issue_dependencies_summary: {
      blocked_by: countOpen(issue.blockedBy),
      blocking: countOpen(issue.blocking),
      total_blocked_by: issue.blockedBy.length,
      total_blocking: issue.blocking.length,
    },
  };
}

export function commentShape(comment: Comment): Schemas['issue-comment'] {
  return {
    ...postShape(comment),
    body: comment.body,
    url: `${comment.repo.apiUrl}/issues/comments/${comment.id}`,
    html_url: `${urlOf(comment.item)}#issuecomment-${comment.id}`,
    issue_url: issueApiUrl(comment.item),
  };
}
