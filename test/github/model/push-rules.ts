import { commitsBetween, isAncestor, walk } from '../git/history.js';
import { changesBetween, findEntry, subtree, type Change } from '../git/trees.js';
import { can } from './access.js';
import type { Credential } from './accounts.js';
import { unmetCheck } from './checks.js';
import { branchOf, type RefUpdate } from './pushes.js';
import type { Repository } from './repository.js';
import { reviewDecision } from './reviews.js';
import { rulesFor, type BranchRule } from './rules.js';

export interface Rejection {
  /** What git prints in brackets after `[remote rejected]`. */
  reason: string;
  /** What it prints after `remote:`. */
  explanation?: string;
}

export function judgePush(repo: Repository, by: Credential, update: RefUpdate): Rejection | undefined {
  const { ref, after } = update;
  const branch = branchOf(ref);
  if (ref.startsWith('refs/pull/')) return { reason: 'deny updating a hidden ref' };
  if (branch === repo.defaultBranch && !after) return { reason: `refusing to delete the current branch: ${ref}` };
  if (branch && after && repo.git.typeOf(after) !== 'commit') return { reason: 'failed to update ref' };
  const workflow = forbiddenWorkflowChange(repo, by, update);
  if (workflow) return { reason: workflow };
  for (const rule of branch ? rulesFor(repo, branch, by) : []) {
    const violation = violationOf(repo, rule, update);
    if (!violation) continue;
    return rule.source === 'classic'
      ? {
          reason: 'protected branch hook declined',
          explanation: `GH006: Protected branch update failed for ${ref}.\n- ${violation}`,
        }
      : {
          reason: 'push declined due to repository rule violations',
          explanation: `GH013: Repository rule violations found for ${ref}.\n- ${violation}`,
        };
  }
  return undefined;
}

function violationOf(repo: Repository, rule: BranchRule, { ref, before, after }: RefUpdate): string | undefined {
  if (!after) return rule.allowDeletions ? undefined : 'Cannot delete this branch';
  if (
    rule.signatures &&
    commitsBetween(repo.git, before ?? repo.commit('HEAD').sha, after).some(({ sha }) => !repo.signed.has(sha))
  )
    return 'Commits must have verified signatures.';
  if (!before)
    return rule.source === 'ruleset'
      ? rule.requiredChecks.map((name) => unmetCheck(repo, after, name)).find(Boolean)
      : undefined;
  if (!rule.allowForcePushes && !isAncestor(repo.git, before, after)) return 'Cannot force-push to this branch';
  if (rule.linearHistory && commitsBetween(repo.git, before, after).some((commit) => commit.parents.length > 1)) {
    return 'This branch must not contain merge commits.';
  }
  const approved = repo
    .openPulls()
    .some(
      (pull) =>
        pull.baseRef === branchOf(ref) &&
        pull.headSha === after &&
        [null, 'APPROVED'].includes(reviewDecision(pull, [rule])),
    );
  if (rule.requiredReviews !== undefined && !approved) return 'Changes must be made through a pull request.';
  return rule.requiredChecks.map((name) => unmetCheck(repo, after, name)).find(Boolean);
}

const WORKFLOWS = '.github/workflows';

/** A workflow file that some branch already has, with the same path and contents, needs no permission. */
export function forbiddenWorkflowChange(
  repo: Repository,
  by: Credential,
  { ref, before, after }: RefUpdate,
): string | undefined {
  const { git } = repo;
  if (!after || can(by, repo, 'workflows', 'write') || git.typeOf(after) !== 'commit') return undefined;
  const entry = (sha: string | undefined, path: string) =>
    sha ? findEntry(git, git.commit(sha).tree, path) : undefined;
  const changes = (from: string | undefined, to: string) =>
    changesBetween(git, subtree(entry(from, WORKFLOWS)), subtree(entry(to, WORKFLOWS)), `${WORKFLOWS}/`);
  const main = repo.branch(repo.defaultBranch);
  const isNew = ({ path, after: file }: Change) =>
    file ? !repo.branches().some(([, tip]) => entry(tip, path)?.sha === file.sha) : entry(main, path) !== undefined;

  const made = walk(git, after, repo.published)
    .flatMap((commit) => changes(commit.parents[0], commit.sha))
    .filter(isNew);
  const spanned = repo.world.settings.refuseSpannedWorkflowChanges
    ? changes(before ?? main, after).filter((change) => branchOf(ref) ?? change.after)
    : [];
  const [first] = [...made, ...spanned];
  return (
    first &&
    `refusing to allow a GitHub App to create or update workflow \`${first.path}\` without \`workflows\` permission`
  );
}
