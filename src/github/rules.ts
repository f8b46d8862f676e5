import type { Rules } from '../core/stack/pull.js';
import { absentOn, type GitHub } from './client.js';
import { PAGE_INFO } from './connections.js';
import type { Repository } from './repository.js';

/** A rule of an active ruleset, as GraphQL gives it. */
export interface Rule {
  type: string;
  parameters?: {
    requiredApprovingReviewCount?: number;
    dismissStaleReviewsOnPush?: boolean;
    allowedMergeMethods?: string[] | null;
    requiredStatusChecks?: { context: string }[];
  } | null;
}

export const RULES = `rules(first: 100) { ${PAGE_INFO} nodes { type parameters {
  ... on PullRequestParameters { requiredApprovingReviewCount dismissStaleReviewsOnPush allowedMergeMethods }
  ... on RequiredStatusChecksParameters { requiredStatusChecks { context } } } } }`;

/** A private repository on the free plan answers 403, and has no rules. */
async function listRules(github: GitHub, branch: string): Promise<Rule[]> {
  const rules = await github
    .paginate(github.rest.repos.getBranchRules, { ...github.here, branch, per_page: 100 })
    .catch(absentOn(403));
  return (rules ?? []).map((rule) => {
    const review = rule.type === 'pull_request' ? rule.parameters : undefined;
    return {
      type: rule.type.toUpperCase(),
      parameters: {
        requiredApprovingReviewCount: review?.required_approving_review_count,
        dismissStaleReviewsOnPush: review?.dismiss_stale_reviews_on_push,
        allowedMergeMethods: review?.allowed_merge_methods?.map((method) => method.toUpperCase()),
        requiredStatusChecks: rule.type === 'required_status_checks' ? rule.parameters?.required_status_checks : [],
      },
    };
  });
}

/** The target's rulesets, together with its classic protection. REST is asked only if GraphQL did not show them all. */
export async function readRules(
  github: GitHub,
  { target, rulesets, classic, mergeMethods }: Repository,
): Promise<Rules> {
  const rules = rulesets ?? (await listRules(github, target.name));
  const has = (type: string): boolean => rules.some((rule) => rule.type === type);
  const settings = rules.flatMap(({ parameters }) => parameters ?? []);
  const signatures = classic.signatures || has('REQUIRED_SIGNATURES');
  // GitHub cannot sign the commits of a rebase merge.
  const allowed = mergeMethods.filter(
    (method) =>
      !(has('REQUIRED_LINEAR_HISTORY') && method === 'merge') &&
      !(signatures && method === 'rebase') &&
      settings.every((one) => one.allowedMergeMethods?.includes(method.toUpperCase()) ?? true),
  );
  const checks = settings.flatMap((one) => one.requiredStatusChecks ?? []);
  return {
    approvals: Math.max(classic.approvals, ...settings.map((one) => one.requiredApprovingReviewCount ?? 0)),
    dismissStale: settings.some((one) => one.dismissStaleReviewsOnPush),
    checks: [...new Set([...classic.checks, ...checks.map(({ context }) => context)])],
    signatures,
    mergeMethod: allowed[0] ?? 'merge',
  };
}
