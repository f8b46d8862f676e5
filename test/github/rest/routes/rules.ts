import { hasRole } from '../../model/access.js';
import { notFound, NotModelled } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { addRule, classicRule, removeRules, rulesFor, type BranchRule } from '../../model/rules.js';
import { REPO, route, type Schemas } from '../route.js';

const PROTECTION = `${REPO}/branches/{branch}/protection` as const;

export function rulesShape(rule: BranchRule) {
  const review = {
    required_approving_review_count: rule.requiredReviews ?? 0,
    dismiss_stale_reviews_on_push: rule.dismissStaleReviews,
    allowed_merge_methods: rule.mergeMethods ?? ['merge', 'squash', 'rebase'],
    ...{
      require_code_owner_review: false,
      require_last_push_approval: false,
      required_review_thread_resolution: false,
    },
  };
  const checks = {
    required_status_checks: rule.requiredChecks.map((context) => ({ context })),
    strict_required_status_checks_policy: rule.strict,
  };
  return [
    !rule.allowDeletions && { type: 'deletion' as const },
    !rule.allowForcePushes && { type: 'non_fast_forward' as const },
    rule.signatures === true && { type: 'required_signatures' as const },
    rule.mergeQueue !== undefined && { type: 'merge_queue' as const },
    rule.linearHistory && { type: 'required_linear_history' as const },
    (rule.requiredReviews !== undefined || rule.mergeMethods !== undefined) && {
      type: 'pull_request' as const,
      parameters: review,
    },
    rule.requiredChecks.length > 0 && { type: 'required_status_checks' as const, parameters: checks },
  ].filter((entry) => entry !== false);
}

function readRule(rule: Schemas['repository-rule']): Partial<BranchRule> {
  switch (rule.type) {
    case 'deletion':
      return { allowDeletions: false };
    case 'non_fast_forward':
      return { allowForcePushes: false };
    case 'required_linear_history':
      return { linearHistory: true };
    case 'required_signatures':
      return { signatures: true };
    case 'merge_queue':
      return { mergeQueue: (rule.parameters?.merge_method.toLowerCase() ?? 'merge') as BranchRule['mergeQueue'] };
    case 'pull_request':
      return {
        requiredReviews: rule.parameters?.required_approving_review_count ?? 0,
        dismissStaleReviews: rule.parameters?.dismiss_stale_reviews_on_push ?? false,
        mergeMethods: rule.parameters?.allowed_merge_methods,
      };
    case 'required_status_checks':
      return {
        requiredChecks: rule.parameters?.required_status_checks.map(({ context }) => context) ?? [],
        strict: rule.parameters?.strict_required_status_checks_policy ?? false,
      };
    default:
      throw new NotModelled(`the rule "${rule.type}"`);
  }
}

function protectionShape(repo: Repository, branch: string) {
  const {
    requiredChecks: contexts,
    strict,
    requiredReviews,
    dismissStaleReviews,
    bypass,
  } = classicRule(repo, branch) ?? notFound('Branch not protected');
  const url = `${repo.apiUrl}/branches/${branch}/protection`;
  const checks = {
    url,
    contexts_url: url,
    strict,
    contexts,
    checks: contexts.map((context) => ({ context, app_id: null })),
  };
  const reviews = {
    url,
    required_approving_review_count: requiredReviews,
    dismiss_stale_reviews: dismissStaleReviews,
    require_code_owner_reviews: false,
  };
  return {
    url,
    enforce_admins: { url, enabled: bypass.length === 0 },
    ...(contexts.length > 0 && { required_status_checks: checks }),
    ...(requiredReviews !== undefined && { required_pull_request_reviews: reviews }),
  };
}

const unprotect = (repo: Repository, branch: string) =>
  removeRules(repo, (rule) => rule.source === 'classic' && rule.branches.includes(branch));

export const ruleRoutes = [
  route(`GET ${REPO}/rules/branches/{branch}`, 'metadata:read', ({ repo, path, page }) => {
    const source = { ruleset_source_type: 'Repository' as const, ruleset_source: repo.fullName };
    const rulesets = rulesFor(repo, path.branch).filter((rule) => rule.source === 'ruleset');
    return page(
      rulesets.flatMap((rule) => rulesShape(rule).map((entry) => ({ ...entry, ...source, ruleset_id: rule.id }))),
    );
  }),

  route(`POST ${REPO}/rulesets`, 'administration:write', ({ repo, body }) => {
    const { name, enforcement, target = 'branch', conditions, rules = [] } = body;
    if (target !== 'branch' || enforcement !== 'active' || body.bypass_actors?.length) {
      throw new NotModelled('rulesets other than active ones for branches, with no bypass list');
    }
    const globs = (patterns: string[] = []) =>
      patterns.map(
        (pattern) =>
          ({ '~ALL': '**', '~DEFAULT_BRANCH': repo.defaultBranch })[pattern] ?? pattern.replace('refs/heads/', ''),
      );
    const scope = { branches: globs(conditions?.ref_name?.include), except: globs(conditions?.ref_name?.exclude) };
    const fields = rules.map(readRule).reduce((all, rule) => ({ ...all, ...rule }), {});
    const { id } = addRule(repo, { ...scope, allowDeletions: true, allowForcePushes: true, ...fields });
    return {
      id,
      name,
      target,
      enforcement,
      conditions,
      rules,
      source_type: 'Repository' as const,
      source: repo.fullName,
    };
  }),

  route(`DELETE ${REPO}/rulesets/{ruleset_id}`, 'administration:write', ({ repo, path }) => {
    if (!repo.rules.some((rule) => rule.id === path.ruleset_id)) notFound();
    removeRules(repo, (rule) => rule.id === path.ruleset_id);
  }),

  route(`GET ${PROTECTION}`, 'administration:read', ({ repo, path }) => protectionShape(repo, path.branch)),

  route(`PUT ${PROTECTION}`, 'administration:write', ({ world, repo, path: { branch }, body }) => {
    const { required_status_checks: checks, required_pull_request_reviews: reviews } = body;
    if (!repo.branch(branch)) notFound('Branch not found');
    if (body.restrictions) throw new NotModelled('push restrictions');
    const admins = world.accounts.all.filter((account) => hasRole(repo, account, 'admin'));
    unprotect(repo, branch);
    addRule(repo, {
      source: 'classic',
      branches: [branch],
      requiredReviews: reviews ? (reviews.required_approving_review_count ?? 1) : undefined,
      dismissStaleReviews: reviews?.dismiss_stale_reviews ?? false,
      requiredChecks: checks?.checks?.map(({ context }) => context) ?? checks?.contexts ?? [],
      strict: checks?.strict ?? false,
      linearHistory: body.required_linear_history ?? false,
      allowForcePushes: body.allow_force_pushes ?? false,
      allowDeletions: body.allow_deletions ?? false,
      bypass: body.enforce_admins ? [] : admins.map((account) => account.login),
    });
    return protectionShape(repo, branch);
  }),

  route(`DELETE ${PROTECTION}`, 'administration:write', ({ repo, path }) => {
    if (!classicRule(repo, path.branch)) notFound('Branch not protected');
    unprotect(repo, path.branch);
  }),
];
