import { readYaml } from '../config/yaml.js';
import { type CiWorkflow, readCiWorkflow, runsOnBase } from '../stack/workflows.js';

type Mapping = Record<string, unknown>;

export interface Job {
  id: string;
  /** As the file has it, so any value may be of any type. */
  fields: Mapping;
  steps: Mapping[];
}

export interface Workflow {
  path: string;
  /** What `workflow_run` knows it by. */
  name: string;
  /** Why GitHub cannot read it, if it cannot. */
  error?: string;
  /** By event, its filters. */
  on: Record<string, Record<string, string[]>>;
  permissions: unknown;
  jobs: Job[];
  ci?: CiWorkflow;
}

export function mappingOf(value: unknown): Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Mapping) : {};
}

/** A scalar as text, and anything else as none. */
export function scalarOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}

function listOf(value: unknown): string[] {
  return [value].flat().map(scalarOf).filter(Boolean);
}

function triggersOf(on: unknown): Workflow['on'] {
  const filtersOf = (trigger: unknown): Record<string, string[]> =>
    Object.fromEntries(
      Object.entries(mappingOf(trigger)).flatMap(([key, value]) => (value === null ? [] : [[key, listOf(value)]])),
    );
  return Object.fromEntries([
    ...listOf(on).map((event) => [event, {}] as const),
    ...Object.entries(mappingOf(on)).map(([event, trigger]) => [event, filtersOf(trigger)] as const),
  ]);
}

export function readWorkflow({ path, text }: { path: string; text: string }): Workflow {
  const { value, error } = readYaml(text);
  if (error) return { path, name: path, error, on: {}, permissions: {}, jobs: [] };
  const { name, on, permissions, jobs } = mappingOf(value);
  return {
    path,
    name: scalarOf(name) || path,
    on: triggersOf(on),
    permissions,
    jobs: Object.entries(mappingOf(jobs)).map(([id, job]) => {
      const fields = mappingOf(job);
      return { id, fields, steps: [fields.steps ?? []].flat().map(mappingOf) };
    }),
    ci: readCiWorkflow(path, text),
  };
}

/** Whether an event starts a workflow for a branch. A `push` filtered by tags alone runs for no branch. */
export function runsFor({ path, on }: Workflow, event: string, branch: string): boolean {
  const filters = on[event];
  if (!filters) return false;
  const tagsOnly = (filters.tags ?? filters['tags-ignore']) && !filters.branches && !filters['branches-ignore'];
  return !tagsOnly && runsOnBase({ path, filters }, branch);
}
