import { ciFor, patternFor } from '../../../core/setup/caller.js';
import { neededChecks, producersOf } from '../../../core/setup/producers.js';
import type { Setup } from '../../../core/setup/setup.js';
import { runsFor } from '../../../core/setup/workflow.js';
import { runsOnBase } from '../../../core/stack/workflows.js';
import { list, quote } from '../../../core/text.js';
import type { Verdict } from './verdict.js';

const TRIGGERS = {
  workflow_dispatch: 'one run cannot wake the next',
  schedule: 'procedures and long waits are never looked at',
  issue_comment: '`/plate` comments wait for the next scheduled run',
};

/** Whether a workflow runs the engine, and wakes when it must. */
export function* checkCaller(setup: Setup): Generator<Verdict> {
  const { caller, callerState, workflows, target } = setup;
  for (const { path, error } of workflows)
    if (error)
      yield {
        kind: 'broken-workflow',
        message: `GitHub cannot read ${quote(path)}: ${quote(error)}.`,
        fix: 'Correct its YAML.',
      };
  if (!caller) {
    yield {
      kind: 'no-caller',
      message: 'No workflow on the default branch runs the engine, so it works only while the CLI runs.',
      fix: 'Run `plate init`, then commit and push what it writes.',
    };
    return;
  }
  const { workflow, buildsEpics } = caller;
  const file = quote(workflow.path);
  if (callerState?.startsWith('disabled'))
    yield {
      kind: 'caller-disabled',
      message: `${file} is ${quote(callerState)}.`,
      fix: 'Enable it on the Actions tab.',
    };
  for (const [event, lack] of Object.entries(TRIGGERS))
    if (!workflow.on[event] && (buildsEpics || event !== 'issue_comment'))
      yield {
        kind: 'missing-trigger',
        message: `${file} has no \`${event}\` trigger, so ${lack}.`,
        fix: 'Add it under `on`, as the template has it.',
      };
  if (!buildsEpics) return;
  const named = workflow.on.workflow_run?.workflows ?? [];
  const wakes = (name: string): boolean =>
    named.includes(patternFor(name)) ||
    named.some((pattern) => pattern.includes('*') && runsOnBase({ path: '', filters: { branches: [pattern] } }, name));
  const awaited = [...ciFor(workflows, target), ...neededChecks(setup).flatMap((check) => producersOf(setup, check))];
  const unnamed = [...new Set(awaited)].filter(({ path, name }) => path !== workflow.path && !wakes(name));
  if (unnamed.length > 0)
    yield {
      kind: 'ci-not-named',
      message: `${file} does not wake when ${list(unnamed.map(({ name }) => quote(name)))} ends, so a green pull request waits for the schedule.`,
      fix: `Add ${list(unnamed.map(({ name }) => quote(patternFor(name))))} to its \`on.workflow_run.workflows\`.`,
    };
  else if (
    named.length > 0 &&
    !['trace/0-any', 'feature/0-any', 'plate/any'].every((branch) => runsFor(workflow, 'workflow_run', branch))
  )
    yield {
      kind: 'ci-not-named',
      message: `${file} does not wake for CI on all of the engine's branches.`,
      fix: 'Remove the branch filter from its `on.workflow_run`.',
    };
}
