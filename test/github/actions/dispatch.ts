import type { Credential } from '../model/accounts.js';
import { Refusal } from '../model/refusal.js';
import type { Repository } from '../model/repository.js';
import { commonPayload } from './payloads.js';
import { createRun, type Run } from './runs.js';
import { asList, asMap, workflowsAt, type Workflow } from './workflows.js';

function refuse(message: string): never {
  throw new Refusal(422, message);
}

/** The default branch must have the file, but it is the chosen ref's copy that runs. */
export function dispatchWorkflow(
  repo: Repository,
  by: Credential,
  { path }: Workflow,
  name: string,
  given: Record<string, unknown>,
): Run {
  const ref = repo.qualify(name);
  if (!ref || !/^refs\/(heads|tags)\//.test(ref)) refuse(`No ref found for: ${name}`);
  const { sha } = repo.commit(ref);
  const workflow = workflowsAt(repo, sha).find((other) => other.path === path);
  const trigger = workflow?.triggers.get('workflow_dispatch');
  if (!workflow || !trigger) refuse("Workflow does not have 'workflow_dispatch' trigger");
  const payload = { inputs: readInputs(asMap(trigger.inputs), given), ref, workflow: path, ...commonPayload(repo, by) };
  const headBranch = ref.split('/').slice(2).join('/');
  return createRun(repo, workflow, { event: 'workflow_dispatch', payload, ref, sha, headBranch, headSha: sha, by });
}

/** In the payload every value is a string, and an input with no value is absent. */
function readInputs(declared: Record<string, unknown>, given: Record<string, unknown>): Record<string, string> | null {
  const unexpected = Object.keys(given).filter((name) => !Object.hasOwn(declared, name));
  if (unexpected.length > 0) refuse(`Unexpected inputs provided: ${JSON.stringify(unexpected)}`);
  if (JSON.stringify(given).length > 65_535) refuse('inputs are too large.');
  const inputs: Record<string, string> = {};
  for (const [name, declaration] of Object.entries(declared)) {
    const { required, type, options, default: fallback = type === 'boolean' ? false : undefined } = asMap(declaration);
    if (typeof given[name] === 'object') refuse(`Invalid value for input '${name}'`);
    const [value] = asList(given[name] === '' ? fallback : (given[name] ?? fallback));
    if (value === undefined && required) refuse(`Required input '${name}' not provided`);
    if (value === undefined) continue;
    const allowed = type === 'choice' ? asList(options) : type === 'boolean' ? ['true', 'false'] : [value];
    if (!allowed.includes(value))
      refuse(`Provided value '${value}' for input '${name}' not in the list of allowed values`);
    inputs[name] = value;
  }
  return Object.keys(declared).length > 0 ? inputs : null;
}
