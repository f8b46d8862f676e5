import picomatch from 'picomatch';
import type { Credential } from './accounts.js';
import type { Repository } from './repository.js';
import type { MergeMethod } from './settings.js';

export interface BranchRule {
  /** A ruleset (the default) shows in `GET /rules/branches/B`; classic protection in `Ref.refUpdateRule`. */
  source: 'ruleset' | 'classic';
  /** Branch names or globs; the default branch by default. */
  branches: string[];
  except: string[];
  /** Any number, 0 too, means that changes must come through a pull request. */
  requiredReviews?: number;
  dismissStaleReviews: boolean;
  requiredChecks: string[];
  /** The head must contain the base's tip. */
  strict: boolean;
  /** A ruleset's `allowed_merge_methods`. */
  mergeMethods?: MergeMethod[];
  linearHistory: boolean;
  /** Requires a merge queue, which merges by this method. */
  mergeQueue?: MergeMethod;
  signatures?: boolean;
  allowForcePushes: boolean;
  allowDeletions: boolean;
  /** The logins that it does not bind. By default it binds admins too. */
  bypass: string[];
}

export function addRule(repo: Repository, fields: Partial<BranchRule>) {
  const rule = {
    id: repo.world.nextId(),
    source: 'ruleset' as const,
    branches: [repo.defaultBranch],
    except: [],
    dismissStaleReviews: false,
    requiredChecks: [],
    strict: false,
    linearHistory: false,
    allowForcePushes: false,
    allowDeletions: false,
    bypass: [],
    ...fields,
  };
  repo.rules.push(rule);
  return { id: rule.id, remove: () => removeRules(repo, (other) => other === rule) };
}

export function removeRules(repo: Repository, test: (rule: Repository['rules'][number]) => boolean): void {
  repo.rules.splice(0, Infinity, ...repo.rules.filter((rule) => !test(rule)));
}

/** With a credential, only the rules that bind it. */
export function rulesFor(repo: Repository, branch: string, by?: Credential): Repository['rules'] {
  const named = (patterns: string[]) => picomatch.isMatch(branch, patterns, { dot: true });
  return repo.rules.filter(
    (rule) => named(rule.branches) && !named(rule.except) && !(by && rule.bypass.includes(by.account.login)),
  );
}

export const classicRule = (repo: Repository, branch: string) =>
  rulesFor(repo, branch).find((rule) => rule.source === 'classic');

export function requiredReviews(rules: BranchRule[]): number | undefined {
  const counts = rules.flatMap((rule) => rule.requiredReviews ?? []);
  return counts.length > 0 ? Math.max(...counts) : undefined;
}

export const queueMethod = (repo: Repository, branch: string) =>
  rulesFor(repo, branch).find((rule) => rule.mergeQueue)?.mergeQueue;
