import { actorOf, type Setup } from '../../../core/setup/setup.js';
import { count, list, quote } from '../../../core/text.js';
import { asGithubToken, OTHER_TOKEN, unchecked, type Verdict } from './verdict.js';

/** Ruleset rules that stop a merge, and those that stop us making, restacking or deleting a branch of our own. */
const AGAINST_MERGING = ['update', 'required_deployments'];
const AGAINST_PUSHING = [
  ...AGAINST_MERGING,
  'creation',
  'deletion',
  'non_fast_forward',
  'pull_request',
  'required_status_checks',
];

/** The rules that the engine cannot meet by itself. */
export function* checkRules(setup: Setup): Generator<Verdict> {
  const { rules, caller } = setup;
  const target = quote(setup.target);
  if (!rules) {
    yield unchecked('rules', `the rules of ${target}`, 'Run `plate doctor` once the files are pushed.');
    return;
  }
  if (rules.approvals > 0)
    yield {
      kind: 'reviews-required',
      message: `${target} requires ${count(rules.approvals, 'approving review')}, so every merge into it waits for a person.`,
      fix: 'Review each pull request, or drop that rule. With `engine.trace_reviews: false`, a Feature needs one review in all.',
    };
  if (!rules.canMerge)
    yield {
      kind: 'rules',
      message: `The repository and the rules of ${target} allow no merge method in common.`,
      fix: 'Allow squash merging in both.',
    };
  for (const [branches, types, against] of [
    [setup.target, rules.types, AGAINST_MERGING] as const,
    ...Object.entries(rules.pushed).map(([pattern, types]) => [pattern, types, AGAINST_PUSHING] as const),
  ]) {
    const blocking = types.filter((type) => against.includes(type));
    if (blocking.length > 0)
      yield {
        kind: 'rules',
        message: `A ruleset puts ${list(blocking.map((type) => quote(type)))} on ${quote(branches)}, which the engine cannot meet.`,
        fix: `Exclude ${quote(branches)} from it, unless the engine's App or token is on its bypass list.`,
      };
  }
  const actor = actorOf(setup);
  const useAnApp = 'Use a GitHub App in place of a personal token.';
  if (rules.signatures && actor === 'person')
    yield {
      kind: 'rules',
      message: `${target} requires signed commits, and GitHub signs none for a personal token.`,
      fix: useAnApp,
    };
  else if (rules.signatures && !actor && caller)
    yield unchecked(
      'rules',
      `whether the workflow has a personal token, which cannot sign commits for ${target}`,
      useAnApp,
    );
  if (rules.types.includes('merge_queue') && rules.checks.length > 0)
    yield* asGithubToken(
      setup,
      'rules',
      `GitHub runs no checks for what it adds to the merge queue of ${target}`,
      `${OTHER_TOKEN}.`,
    );
}
