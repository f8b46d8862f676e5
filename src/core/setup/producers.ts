import { VERIFY_STATUS } from '../stack/pull.js';
import type { Setup } from './setup.js';
import { type Job, mappingOf, runsFor, scalarOf, type Workflow } from './workflow.js';

/** Whether some text can come of a job's name, where each expression may be anything. */
function fits(name: string, text: string): boolean {
  const [first = '', ...parts] = name.split(/\$\{\{.*?\}\}/s);
  const last = parts.pop();
  if (last === undefined) return text === name;
  let at = first.length;
  for (const part of parts) at = text.includes(part, at) ? text.indexOf(part, at) + part.length : Infinity;
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/** A matrix adds its values to a name that holds no expression, and a called workflow adds its own jobs' names. */
function reportsAs({ id, fields }: Job, check: string): boolean {
  const name = scalarOf(fields.name) || id;
  const legs = mappingOf(fields.strategy).matrix && !name.includes('${{') ? ' (${{ }})' : '';
  return fits(name + legs + (fields.uses ? ' / ${{ }}' : ''), check);
}

/** The workflows with a job that reports under a check's name on a pull request into the target. */
export function producersOf({ workflows, target }: Setup, check: string): Workflow[] {
  const reports = (workflow: Workflow): boolean =>
    runsFor(workflow, 'pull_request', target) ||
    runsFor(workflow, 'pull_request_target', target) ||
    runsFor(workflow, 'push', 'feature/0-any');
  return workflows.filter((workflow) => reports(workflow) && workflow.jobs.some((job) => reportsAs(job, check)));
}

/** The checks that a merge waits for by name, apart from our own. */
export function neededChecks({ config, rules }: Setup): string[] {
  return [...new Set([...(rules?.checks ?? []), ...(config.engine.checks ?? [])])].filter(
    (name) => name !== VERIFY_STATUS,
  );
}
