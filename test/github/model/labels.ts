import type { Credential } from './accounts.js';
import { announce, type Item } from './issues.js';
import { invalid } from './refusal.js';
import type { Repository } from './repository.js';
import type { Node } from './world.js';

export interface Label extends Node {
  kind: 'Label';
  repo: Repository;
  name: string;
  color: string;
  description: string | null;
}

export function findLabel(labels: Label[], name: string): Label | undefined {
  return labels.find((label) => label.name.toLowerCase() === name.toLowerCase());
}

export function checkLabel(repo: Repository, fields: Partial<Label>, existing?: Label): void {
  const { name, color, description } = fields;
  if (name !== undefined && (name.trim() === '' || name.length > 50))
    invalid('Label', { field: 'name', code: 'invalid' });
  if (name !== undefined && (findLabel(repo.labels, name) ?? existing) !== existing) {
    invalid('Label', { field: 'name', code: 'already_exists' });
  }
  if (color !== undefined && !/^[0-9a-f]{6}$/i.test(color)) invalid('Label', { field: 'color', code: 'invalid' });
  if (description && description.length > 100) {
    invalid('Label', { field: 'description', message: 'description is too long (maximum is 100 characters)' });
  }
}

export function createLabel(
  repo: Repository,
  name: string,
  color = 'ededed',
  description: string | null = null,
): Label {
  checkLabel(repo, { name, color, description });
  const label = repo.world.register<Label>('LA', { kind: 'Label', repo, name, color, description });
  repo.labels.push(label);
  return label;
}

/** Naming a label on an issue creates it. */
export function ensureLabels(repo: Repository, names: string[]): Label[] {
  return names.map((name) => findLabel(repo.labels, name) ?? createLabel(repo, name));
}

export function setLabels(item: Item, by: Credential, labels: Label[]): void {
  const [before, after] = [item.labels, [...new Set(labels)]];
  if (after.length > 100) invalid('Issue', { field: 'labels', message: 'Issues cannot have more than 100 labels' });
  item.labels = after;
  for (const label of before) if (!after.includes(label)) announce(item, by, 'unlabeled', { label });
  for (const label of after) if (!before.includes(label)) announce(item, by, 'labeled', { label });
}

export function deleteLabel(label: Label): void {
  const { repo } = label;
  repo.labels.splice(repo.labels.indexOf(label), 1);
  repo.world.nodes.delete(label.nodeId);
  for (const item of repo.items.values()) item.labels = item.labels.filter((other) => other !== label);
}
