import { neededChecks, producersOf } from '../../../core/setup/producers.js';
import type { Setup } from '../../../core/setup/setup.js';
import type { Workflow } from '../../../core/setup/workflow.js';
import { quote } from '../../../core/text.js';
import { unchecked, type Verdict } from './verdict.js';

function skipsSomePaths({ on }: Workflow): boolean {
  const filters = on.pull_request ?? on.pull_request_target ?? on.push;
  return Boolean(filters?.paths ?? filters?.['paths-ignore']);
}

/** Whether each check that a merge waits for will ever report. */
export function* checkRequired(setup: Setup): Generator<Verdict> {
  const { rules, reported, target } = setup;
  for (const name of neededChecks(setup)) {
    const required = rules?.checks.includes(name);
    const check = `the check ${quote(name)}, which ${required ? `${quote(target)} requires` : '`engine.checks` names'}`;
    const fix = `Give a job that name, or correct ${required ? "the branch's rule" : '`engine.checks` in `.plate`'}. A matrix job reports as \`name (values)\`.`;
    const producers = producersOf(setup, name);
    const [first] = producers;
    if (!first && !reported) yield unchecked('check-unproduced', `what reports ${check}`, fix);
    else if (!first && !reported?.includes(name))
      yield { kind: 'check-unproduced', message: `No job produces ${check}, and no recent commit has it.`, fix };
    else if (first && producers.every(skipsSomePaths))
      yield {
        kind: 'check-skipped',
        message: `A path filter in ${quote(first.path)} can skip ${check}, and it then stays pending.`,
        fix: "Remove the filter, or move it into the job's `if`.",
      };
    if (first && required && rules?.types.includes('merge_queue') && !producers.some(({ on }) => on.merge_group))
      yield {
        kind: 'check-skipped',
        message: `The merge queue never gets ${check}.`,
        fix: `Add the \`merge_group\` trigger to ${quote(first.path)}.`,
      };
  }
}
