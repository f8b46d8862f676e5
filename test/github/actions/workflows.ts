import { parseDocument } from 'yaml';
import { typeOfEntry } from '../git/formats.js';
import { entriesOf, findEntry, subtree } from '../git/trees.js';
import { notFound } from '../model/refusal.js';
import type { Repository } from '../model/repository.js';

/** What stands under one event in `on:`. */
export type Trigger = Record<string, unknown>;

export interface Workflow {
  id: number;
  path: string;
  name: string;
  triggers: Map<string, Trigger>;
  crons: string[];
  jobNames: string[];
}

export const asMap = (value: unknown) =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

export const asList = (value: unknown) => [value ?? []].flat().map(String);

/** A file that is not valid YAML has no triggers. */
export function workflowsAt(repo: Repository, sha: string): Workflow[] {
  const { git } = repo;
  const folder = subtree(findEntry(git, git.commit(sha).tree, '.github/workflows'));
  const files = [...entriesOf(git, folder).values()].filter(
    (entry) => typeOfEntry(entry) === 'blob' && /\.ya?ml$/.test(entry.name),
  );
  return files.map(({ name, sha }) => {
    const path = `.github/workflows/${name}`;
    const id = repo.workflowIds.get(path) ?? repo.world.nextId();
    repo.workflowIds.set(path, id);
    return git.remember(`workflow ${path} ${sha}`, () => parseWorkflow(id, path, git.blob(sha).toString()));
  });
}

/** By id or file name, on the default branch. */
export function findWorkflow(repo: Repository, key: string | number): Workflow {
  const workflows = workflowsAt(repo, repo.commit('HEAD').sha);
  return (
    workflows.find(({ id, path }) => [String(id), path, path.split('/').at(-1)].includes(String(key))) ?? notFound()
  );
}

function parseWorkflow(id: number, path: string, text: string): Workflow {
  const document = parseDocument(text);
  const { name, on, jobs } = asMap(document.errors.length === 0 && document.toJS());
  const events =
    typeof on === 'string' || Array.isArray(on)
      ? Object.fromEntries(asList(on).map((event) => [event, {}]))
      : asMap(on);
  const nameOr = (value: unknown, fallback: string) => (typeof value === 'string' ? value : fallback);
  return {
    id,
    path,
    name: nameOr(name, path),
    triggers: new Map(Object.entries(events).map(([event, trigger]) => [event, asMap(trigger)])),
    crons: Object.values(asMap(events.schedule)).flatMap((entry) => asList(asMap(entry).cron)),
    jobNames: Object.entries(asMap(jobs)).map(([key, job]) => nameOr(asMap(job).name, key)),
  };
}
