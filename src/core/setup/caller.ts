import { runsOnBase } from '../stack/workflows.js';
import { type Job, mappingOf, scalarOf, type Workflow } from './workflow.js';

/** The job through which a repository runs the engine. */
export interface Caller {
  workflow: Workflow;
  job: Job;
  /** Its inputs and secrets together, as the file spells them. */
  given: Record<string, string>;
  /** Under `secrets: inherit`, which can hand over none of ours: a stored secret's name has no hyphen. */
  inherits: boolean;
  buildsEpics: boolean;
}

/** Under any owner, since an organization may run its own fork. */
const REUSABLE = /^[\w.-]+\/[\w.-]+\/\.github\/workflows\/autonomy\.yml@/i;
const ACTION = /^plate\/autonomy@/i;

function inputsOf({ fields, steps }: Job): Record<string, unknown> | undefined {
  if (REUSABLE.test(scalarOf(fields.uses))) return { ...mappingOf(fields.with), ...mappingOf(fields.secrets) };
  return steps
    .filter(({ uses }) => ACTION.test(scalarOf(uses)))
    .map((step) => mappingOf(step.with))
    .find(({ command = 'cycle' }) => /^(cycle|tick)$/i.test(scalarOf(command)));
}

/** Of several, one that builds Epics comes first. */
export function findCaller(workflows: readonly Workflow[]): Caller | undefined {
  const callers = workflows.flatMap((workflow) =>
    workflow.jobs.flatMap((job): Caller[] => {
      const inputs = inputsOf(job);
      if (!inputs) return [];
      const given = Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, scalarOf(value)]));
      const buildsEpics = given['build-epics']?.toLowerCase() !== 'false';
      return [{ workflow, job, given, inherits: job.fields.secrets === 'inherit', buildsEpics }];
    }),
  );
  return callers.find(({ buildsEpics }) => buildsEpics) ?? callers[0];
}

/** The workflows that test pull requests into a branch. */
export function ciFor(workflows: readonly Workflow[], target: string): Workflow[] {
  return workflows.filter(({ ci }) => ci && runsOnBase(ci, target));
}

/** `workflow_run.workflows` holds patterns, in which a name such as "C++" matches only once escaped. */
export function patternFor(name: string): string {
  return name.replace(/[*?+[\]\\]|^!/g, '\\$&');
}

/** The secrets or variables that an input's expression reads. GitHub ignores their case. */
export function namesIn(expression: string | undefined, context: 'secrets' | 'vars'): string[] {
  const reads = new RegExp(`\\b${context}(?:\\.|\\[')([\\w-]+)`, 'gi');
  return [...(expression ?? '').matchAll(reads)].map(([, name = '']) => name.toUpperCase());
}
