import type { Account, Credential } from './accounts.js';
import type { Comment } from './comments.js';
import type { Label } from './labels.js';
import { editBody, newPost, touch, type Post } from './posts.js';
import type { Pull } from './pulls.js';
import { checkLength, invalid } from './refusal.js';
import type { Repository } from './repository.js';

export type StateReason = 'completed' | 'not_planned' | 'duplicate' | 'reopened';

/** What issues and pull requests share. */
export interface Thread extends Post {
  number: number;
  title: string;
  state: 'open' | 'closed';
  closedAt?: number;
  closedBy?: Account;
  labels: Label[];
  assignees: Account[];
  comments: Comment[];
  renames?: Rename[];
}

export interface Rename {
  kind: 'RenamedTitleEvent';
  actor: Account;
  createdAt: number;
}

export interface Issue extends Thread {
  kind: 'Issue';
  stateReason?: StateReason;
  type?: string;
  parent?: Issue;
  subIssues: Issue[];
  blockedBy: Issue[];
  blocking: Issue[];
}

export type Item = Issue | Pull;

export const scopeOf = (item: Item) => (item.kind === 'Issue' ? 'issues' : 'pull-requests');

export const urlOf = (item: Item) => `${item.repo.htmlUrl}/${item.kind === 'Issue' ? 'issues' : 'pull'}/${item.number}`;

export function checkTitle(resource: string, title: string): void {
  if (title.trim() === '') invalid(resource, { field: 'title', code: 'missing_field' });
  checkLength(resource, 'title', title);
}

export function newThread<Kind extends string>(
  kind: Kind,
  repo: Repository,
  by: Credential,
  title: string,
  body: string,
) {
  checkTitle(kind, title);
  const post = newPost(kind, repo, by, body);
  return { ...post, number: ++repo.lastNumber, title, state: 'open' as const, labels: [], assignees: [], comments: [] };
}

/** The caller announces it, once it has its labels and links. */
export function addIssue(repo: Repository, by: Credential, title: string, body: string): Issue {
  const thread = newThread('Issue', repo, by, title, body);
  const issue = repo.world.register<Issue>('I', { ...thread, subIssues: [], blockedBy: [], blocking: [] });
  repo.items.set(issue.number, issue);
  return issue;
}

export function announce(
  item: Item,
  by: Credential,
  action: string,
  more: { label?: Label; extra?: object } = {},
): void {
  touch(item);
  const subject =
    item.kind === 'Issue'
      ? ({ name: 'issues', issue: item } as const)
      : ({ name: 'pull_request', pull: item } as const);
  item.repo.world.raise({ ...subject, action, repo: item.repo, by, ...more });
}

export function editItem(item: Item, by: Credential, { title = item.title, body = item.body }): void {
  checkTitle(item.kind, title);
  const changes = { ...editBody(item, by, body), ...(title !== item.title && { title: { from: item.title } }) };
  if (title !== item.title)
    (item.renames ??= []).push({
      kind: 'RenamedTitleEvent',
      actor: by.account,
      createdAt: item.repo.world.clock.now(),
    });
  item.title = title;
  if (Object.keys(changes).length > 0) announce(item, by, 'edited', { extra: { changes } });
}

export function setState(item: Item, by: Credential, state: Item['state'], reason?: StateReason): void {
  const closed = state === 'closed';
  if (item.state === state) {
    if (item.kind === 'Issue' && closed && reason) item.stateReason = reason;
    return;
  }
  item.state = state;
  item.closedAt = closed ? item.repo.world.clock.now() : undefined;
  item.closedBy = closed ? by.account : undefined;
  if (item.kind === 'Issue') item.stateReason = closed ? (reason ?? 'completed') : 'reopened';
  announce(item, by, closed ? 'closed' : 'reopened');
}

export function issueTypeNamed(repo: Repository, name: string): string {
  const type = repo.world.settings.issueTypes.find((known) => known.toLowerCase() === name.toLowerCase());
  return type ?? invalid('Issue', { field: 'type', code: 'invalid' });
}
