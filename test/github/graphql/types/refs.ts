import { compare } from '../../git/history.js';
import { nodeId } from '../../model/accounts.js';
import { branchOf } from '../../model/pushes.js';
import { notFound } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { classicRule, rulesFor, type BranchRule } from '../../model/rules.js';
import { rulesShape } from '../../rest/routes/rules.js';
import { connection, type Paging } from '../connection.js';
import { own, type Fields, type Resolvers } from '../resolver.js';
import { gitObject } from './git.js';

interface RefSource {
  kind: 'Ref';
  repo: Repository;
  ref: string;
  prefix: string;
}

type ComparisonSource = ReturnType<typeof compare> & { repo: Repository };

/** Under `refs(refPrefix:)`, a ref's name is what follows that prefix. */
export function refNamed(repo: Repository, name: string, prefix?: string): RefSource | null {
  const ref = repo.qualify(name);
  return ref ? { kind: 'Ref', repo, ref, prefix: prefix ?? ref.replace(/^(refs\/(?:[^/]+\/)?).*/, '$1') } : null;
}

const Ref: Fields<RefSource> = {
  ...own<RefSource>('prefix'),
  id: ({ repo, ref }) => nodeId('REF', `${repo.id}:${ref}`),
  name: ({ ref, prefix }) => ref.slice(prefix.length),
  repository: ({ repo }) => repo,
  target: ({ repo, ref }) => gitObject(repo, repo.git.refs.get(ref)),
  refUpdateRule({ repo, ref }, _, { world, by }) {
    const branch = branchOf(ref);
    return branch && (by.kind === 'user' || world.settings.botsSeeRefUpdateRule) ? classicRule(repo, branch) : null;
  },
  rules({ repo, ref }, args: Paging) {
    const rulesets = rulesFor(repo, branchOf(ref) ?? ref).filter(({ source }) => source === 'ruleset');
    return connection(
      rulesets.flatMap((rule) => rulesShape(rule).map(({ type }) => ({ type, rule }))),
      args,
    );
  },
  compare({ repo, ref }, { headRef }: { headRef: string }): ComparisonSource {
    const head = repo.findCommit(headRef) ?? notFound(`Could not resolve head ref '${headRef}'.`);
    return { repo, ...compare(repo.git, repo.commit(ref).sha, head.sha) };
  },
};

const RefUpdateRule: Fields<BranchRule> = {
  pattern: (rule) => rule.branches[0],
  allowsDeletions: (rule) => rule.allowDeletions,
  allowsForcePushes: (rule) => rule.allowForcePushes,
  requiredApprovingReviewCount: (rule) => rule.requiredReviews,
  requiredStatusCheckContexts: (rule) => rule.requiredChecks,
  requiresLinearHistory: (rule) => rule.linearHistory,
  requiresCodeOwnerReviews: () => false,
  requiresConversationResolution: () => false,
  requiresSignatures: (rule) => rule.signatures === true,
};

const PARAMETERS: Record<string, string> = {
  pull_request: 'PullRequestParameters',
  required_status_checks: 'RequiredStatusChecksParameters',
  merge_queue: 'MergeQueueParameters',
};

const ruleTypes: Record<string, Fields<never>> = {
  RepositoryRule: {
    type: ({ type }) => type.toUpperCase(),
    parameters: ({ type, rule }) => (PARAMETERS[type] ? { ...rule, kind: PARAMETERS[type] } : null),
  } satisfies Fields<{ type: string; rule: BranchRule }>,
  PullRequestParameters: {
    requiredApprovingReviewCount: (rule) => rule.requiredReviews ?? 0,
    dismissStaleReviewsOnPush: (rule) => rule.dismissStaleReviews,
    allowedMergeMethods: (rule) => (rule.mergeMethods ?? ['merge', 'squash', 'rebase']).map((one) => one.toUpperCase()),
  } satisfies Fields<BranchRule>,
  RequiredStatusChecksParameters: { requiredStatusChecks: (rule) => rule.requiredChecks } satisfies Fields<BranchRule>,
  StatusCheckConfiguration: { context: (name) => name } satisfies Fields<string>,
};

const Comparison: Fields<ComparisonSource> = {
  aheadBy: ({ ahead }) => ahead.length,
  behindBy: ({ behind }) => behind.length,
  status: ({ status }) => status.toUpperCase(),
  commits: ({ repo, ahead }, args: Paging) =>
    connection(
      ahead.map(({ sha }) => gitObject(repo, sha)),
      args,
    ),
};

export const refTypes: Resolvers = { Ref, RefUpdateRule, Comparison, ...ruleTypes };
