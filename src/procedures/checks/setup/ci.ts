import { ciFor } from '../../../core/setup/caller.js';
import type { Setup } from '../../../core/setup/setup.js';
import { runsFor } from '../../../core/setup/workflow.js';
import { list, quote } from '../../../core/text.js';
import { asGithubToken, OTHER_TOKEN, type Verdict } from './verdict.js';

/** Whether CI will run on the engine's pull requests, and be heeded. */
export function* checkCi(setup: Setup): Generator<Verdict> {
  const { config, workflows, target, rules, hasPlate, caller } = setup;
  const { checks, approve_ci: approves } = config.engine;
  const ci = ciFor(workflows, target);
  const files = (some: typeof ci): string => list(some.map(({ path }) => quote(path)));
  if (ci.length === 0) {
    if (hasPlate && !checks && !rules?.checks.length)
      yield {
        kind: 'no-ci',
        message: `No workflow tests pull requests into ${quote(target)} and no check is named, so none can be green.`,
        fix: "Name your CI's checks in `engine.checks` in `.plate`, or set it to `[]` to rely on the engine's own test run.",
      };
    return;
  }
  if (checks?.length === 0)
    yield {
      kind: 'ci-ignored',
      message: `\`engine.checks\` is \`[]\`, so a pull request merges even if ${files(ci)} fails.`,
      fix: 'Remove `engine.checks` from `.plate`, or name the checks that count.',
    };
  if (!approves)
    yield* asGithubToken(
      setup,
      'ci-held',
      'GitHub holds CI on its pull requests until a person approves',
      `${OTHER_TOKEN}, or set \`engine.approve_ci\`.`,
    );
  const filtered = ci.filter(
    (workflow) =>
      !runsFor(workflow, 'push', 'trace/0-any') &&
      !['trace/0-any', 'feature/0-any'].every((base) => runsFor(workflow, 'pull_request', base)),
  );
  if (filtered.length > 0 && caller?.buildsEpics !== false)
    yield {
      kind: 'ci-filtered',
      message: `A branch filter keeps ${files(filtered)} from stacked pull requests, so a failure shows only at the last step.`,
      fix: 'Remove the filter from `on.pull_request`, or let `trace/**` and `feature/**` through it.',
    };
}
