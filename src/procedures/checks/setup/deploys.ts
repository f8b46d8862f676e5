import type { Setup } from '../../../core/setup/setup.js';
import { runsFor, scalarOf, type Workflow } from '../../../core/setup/workflow.js';
import { list, quote } from '../../../core/text.js';
import { asGithubToken, OTHER_TOKEN, type Verdict } from './verdict.js';

const NAMED = /(^|[^a-z])(deploy|publish|release|pages|cd($|[^a-z]))/i;
const DOES =
  /deploy|\bpublish\b|semantic-release|release-please|changesets\/action|gh-pages|docker push|(kubectl|terraform) apply/i;

function deploys({ path, name, jobs }: Workflow): boolean {
  return (
    [path, name, ...jobs.map(({ id }) => id)].some((text) => NAMED.test(text)) ||
    jobs.some(
      ({ fields, steps }) =>
        Boolean(fields.environment) || [fields, ...steps].some(({ uses, run }) => DOES.test(scalarOf(uses ?? run))),
    )
  );
}

/** GITHUB_TOKEN's merges raise no `push` event, and no `closed` one. */
export function* checkDeploys(setup: Setup): Generator<Verdict> {
  const { workflows, target, caller } = setup;
  const onMerge = (workflow: Workflow): boolean =>
    runsFor(workflow, 'push', target) ||
    (runsFor(workflow, 'pull_request', target) && workflow.on.pull_request?.types?.includes('closed') === true);
  const missed = workflows.filter((one) => one.path !== caller?.workflow.path && onMerge(one) && deploys(one));
  if (missed.length > 0)
    yield* asGithubToken(
      setup,
      'deploy-not-started',
      `its merges into ${quote(target)} will not start ${list(missed.map(({ path }) => quote(path)))}`,
      `${OTHER_TOKEN}.`,
    );
}
