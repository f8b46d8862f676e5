import { can, canTriage, demand, demandEdit, demandVoice } from '../../model/access.js';
import type { Credential } from '../../model/accounts.js';
import { addIssue, announce, editItem, issueTypeNamed, scopeOf, setState, type Item } from '../../model/issues.js';
import { ensureLabels, findLabel, setLabels } from '../../model/labels.js';
import { addSubIssue, issueWithId } from '../../model/links.js';
import { setPullState } from '../../model/pulls.js';
import { checkLength, invalid, NotModelled } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { ordered, updatedSince } from '../paging.js';
import { REPO, route } from '../route.js';
import { issueShape, issueTypeShape } from '../shapes/issues.js';
import { labelNames } from './labels.js';

interface Triage {
  labels?: Parameters<typeof labelNames>[0];
  type?: unknown;
  assignee?: string | null;
  assignees?: unknown[];
  milestone?: unknown;
}

/** Without push access these fields are dropped silently. */
function readTriage(repo: Repository, by: Credential, scope: 'issues' | 'pull-requests', body: Triage) {
  if (body.milestone) throw new NotModelled('milestones');
  if (!can(by, repo, scope, 'write')) return {};
  if (body.type && typeof body.type !== 'string') throw new NotModelled('an issue type given as an object');
  const logins = body.assignees ?? (body.assignee === undefined ? undefined : [body.assignee].filter(Boolean));
  const assignees = logins?.map(
    (login) => repo.world.accounts.find(String(login)) ?? invalid('Issue', { field: 'assignees', code: 'invalid' }),
  );
  const type = body.type ? issueTypeNamed(repo, body.type as string) : undefined;
  return {
    labels: body.labels && ensureLabels(repo, labelNames(body.labels)),
    fields: { ...(assignees && { assignees }), ...(body.type !== undefined && { type }) },
  };
}

/** `*` is any, and `none` is none. */
function matchesName(filter: string | undefined, names: string[]): boolean {
  if (filter === undefined) return true;
  if (filter === '*' || filter === 'none') return (filter === '*') === names.length > 0;
  return names.some((name) => name.toLowerCase() === filter.toLowerCase());
}

const typesOf = (item: Item) => (item.kind === 'Issue' && item.type ? [item.type] : []);

export const issueRoutes = [
  route(`GET ${REPO}/issues`, 'issues:read', ({ repo, query, page }) => {
    const { state = 'open', labels = '', creator, assignee, type, since, sort = 'created', direction = 'desc' } = query;
    const wanted = labels
      .split(',')
      .map((name) => name.trim())
      .filter(Boolean);
    const items = [...repo.items.values()].filter(
      (item) =>
        (state === 'all' || item.state === state) &&
        wanted.every((name) => findLabel(item.labels, name)) &&
        matchesName(creator, [item.author.login]) &&
        matchesName(
          assignee,
          item.assignees.map((account) => account.login),
        ) &&
        matchesName(type, typesOf(item)),
    );
    return page(ordered(updatedSince(items, since), sort, direction)).map(issueShape);
  }),

  route(`POST ${REPO}/issues`, 'metadata:read', ({ world, repo, by, body }) => {
    demandVoice(by, repo, 'issues');
    const parent = body.parent_issue_id ? issueWithId(world, body.parent_issue_id) : undefined;
    if (parent) demand(by, parent.repo, 'issues', 'write');
    const { labels = [], fields } = readTriage(repo, by, 'issues', body);
    const issue = Object.assign(addIssue(repo, by, String(body.title), body.body ?? ''), fields, {
      labels: [...new Set(labels)],
    });
    if (parent) addSubIssue(parent, issue);
    announce(issue, by, 'opened');
    for (const label of issue.labels) announce(issue, by, 'labeled', { label });
    return issueShape(issue);
  }),

  route(`GET ${REPO}/issues/{issue_number}`, 'metadata:read', ({ repo, by, path }) => {
    const item = repo.item(path.issue_number);
    if (!can(by, repo, 'issues', 'read')) demand(by, repo, scopeOf(item), 'read');
    return issueShape(item);
  }),

  route(`PATCH ${REPO}/issues/{issue_number}`, 'metadata:read', ({ repo, by, path, body }) => {
    const item = repo.item(path.issue_number);
    const editsText = body.title !== undefined || body.body !== undefined;
    if (editsText || !canTriage(by, repo, scopeOf(item))) demandEdit(by, repo, scopeOf(item), item.author);
    checkLength('Issue', 'body', body.body);
    const { labels, fields } = readTriage(repo, by, scopeOf(item), body);
    editItem(item, by, { title: body.title?.toString(), body: body.body === null ? '' : body.body });
    Object.assign(item, fields);
    if (labels) setLabels(item, by, labels);
    if (body.state && item.kind === 'Issue') setState(item, by, body.state, body.state_reason ?? undefined);
    if (body.state && item.kind === 'PullRequest') setPullState(item, by, body.state);
    return issueShape(item);
  }),

  route(`GET ${REPO}/issue-types`, 'metadata:read', ({ world }) =>
    world.settings.issueTypes.map((name) => issueTypeShape(world, name)),
  ),
];
