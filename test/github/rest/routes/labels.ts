import { can, canTriage, demand } from '../../model/access.js';
import type { Credential } from '../../model/accounts.js';
import { scopeOf, type Item } from '../../model/issues.js';
import { checkLabel, createLabel, deleteLabel, ensureLabels, findLabel, setLabels } from '../../model/labels.js';
import { forbidden, notFound } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { REPO, route } from '../route.js';
import { labelShape } from '../shapes/issues.js';

const ON_ISSUE = `${REPO}/issues/{issue_number}/labels` as const;

export const labelNames = (labels: (string | { name?: string })[] = []) =>
  labels.map((label) => (typeof label === 'string' ? label : (label.name ?? '')));

function itemToLabel(repo: Repository, by: Credential, number: number): Item {
  const item = repo.item(number);
  return canTriage(by, repo, scopeOf(item)) ? item : forbidden(by);
}

/** Either permission will do for the repository's own labels. */
function demandLabels(repo: Repository, by: Credential, level: 'read' | 'write'): void {
  if (!can(by, repo, 'pull-requests', level)) demand(by, repo, 'issues', level);
}

function labelNamed(repo: Repository, by: Credential, level: 'read' | 'write', name: string) {
  demandLabels(repo, by, level);
  return findLabel(repo.labels, name) ?? notFound();
}

export const labelRoutes = [
  route(`GET ${REPO}/labels`, 'metadata:read', ({ repo, by, page }) => {
    demandLabels(repo, by, 'read');
    return page(repo.labels.toSorted((a, b) => a.name.localeCompare(b.name))).map(labelShape);
  }),

  route(`POST ${REPO}/labels`, 'metadata:read', ({ repo, by, body }) => {
    demandLabels(repo, by, 'write');
    return labelShape(createLabel(repo, body.name, body.color, body.description));
  }),

  route(`GET ${REPO}/labels/{name}`, 'metadata:read', ({ repo, by, path }) =>
    labelShape(labelNamed(repo, by, 'read', path.name)),
  ),

  route(`PATCH ${REPO}/labels/{name}`, 'metadata:read', ({ repo, by, path, body }) => {
    const label = labelNamed(repo, by, 'write', path.name);
    const { new_name: name = label.name, color = label.color, description = label.description } = body;
    checkLabel(repo, { name, color, description }, label);
    return labelShape(Object.assign(label, { name, color, description }));
  }),

  route(`DELETE ${REPO}/labels/{name}`, 'metadata:read', ({ repo, by, path }) =>
    deleteLabel(labelNamed(repo, by, 'write', path.name)),
  ),

  route(`GET ${ON_ISSUE}`, 'metadata:read', ({ repo, by, path, page }) => {
    demandLabels(repo, by, 'read');
    return page(repo.item(path.issue_number).labels).map(labelShape);
  }),

  route(`POST ${ON_ISSUE}`, 'metadata:read', ({ repo, by, path, body }) => {
    const item = itemToLabel(repo, by, path.issue_number);
    setLabels(item, by, [...item.labels, ...ensureLabels(repo, labelNames(body.labels))]);
    return item.labels.map(labelShape);
  }),

  route(`PUT ${ON_ISSUE}`, 'metadata:read', ({ repo, by, path, body }) => {
    const item = itemToLabel(repo, by, path.issue_number);
    setLabels(item, by, ensureLabels(repo, labelNames(body.labels)));
    return item.labels.map(labelShape);
  }),

  route(`DELETE ${ON_ISSUE}`, 'metadata:read', ({ repo, by, path }) =>
    setLabels(itemToLabel(repo, by, path.issue_number), by, []),
  ),

  route(`DELETE ${ON_ISSUE}/{name}`, 'metadata:read', ({ repo, by, path }) => {
    const item = itemToLabel(repo, by, path.issue_number);
    const label = findLabel(item.labels, path.name) ?? notFound('Label does not exist');
    setLabels(
      item,
      by,
      item.labels.filter((other) => other !== label),
    );
    return item.labels.map(labelShape);
  }),
];
