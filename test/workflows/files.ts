import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

export type Permissions = Record<string, 'read' | 'write'>;

export interface Step {
  id?: string;
  uses?: string;
  run?: string;
  with?: Record<string, string | boolean>;
}

export interface Job {
  name?: string;
  if?: string;
  needs?: string;
  'runs-on'?: string;
  permissions?: Permissions;
  concurrency?: { group: string; 'cancel-in-progress'?: boolean };
  strategy?: { 'fail-fast'?: boolean; matrix: Record<string, string> };
  outputs?: Record<string, string>;
  steps?: Step[];
  uses?: string;
  with?: Record<string, string>;
  secrets?: Record<string, string>;
}

export interface Input {
  description?: string;
  default?: string | boolean;
}

export interface Workflow {
  name: string;
  on: Record<string, { inputs?: Record<string, Input>; secrets?: Record<string, unknown> } | null>;
  permissions?: Permissions;
  concurrency?: Job['concurrency'];
  jobs: Record<string, Job>;
}

export interface Action {
  inputs: Record<string, Input>;
  outputs: Record<string, { description: string; value?: string }>;
  runs: { using: string; main?: string; steps?: Step[] };
}

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const TEMPLATE = 'workflows-templates/autonomy.yml';
export const AUTONOMY = '.github/workflows/autonomy.yml';
export const WORK = '.github/workflows/work.yml';
export const CI = '.github/workflows/ci.yml';
export const ROOT_ACTION = 'action.yml';
export const ENGINE_ACTION = '.github/actions/engine/action.yml';

export const WORKFLOWS = ['.github/workflows', 'workflows-templates'].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => /\.ya?ml$/.test(name))
    .map((name) => `${folder}/${name}`),
);

export const textOf = (path: string): string => readFileSync(join(ROOT, path), 'utf8');
export const workflowAt = (path: string): Workflow => parse(textOf(path));
export const actionAt = (path: string): Action => parse(textOf(path));

export function jobAt(path: string, id: string): Job {
  const job = workflowAt(path).jobs[id];
  if (!job) throw new Error(`${path} has no job "${id}".`);
  return job;
}

/** The file in this repository that a job's `uses` names. */
export const calledPath = (uses: string): string => uses.replace(/^(\$|plate\/autonomy)\//, '').replace(/@v1$/, '');
