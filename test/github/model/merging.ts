import { headline } from '../git/formats.js';
import { isAncestor } from '../git/history.js';
import { mergedTree } from '../git/merge.js';
import { demand } from './access.js';
import type { Credential } from './accounts.js';
import { ruleViolation } from './mergeability.js';
import { markMerged, pullCommits, retarget, type Pull } from './pulls.js';
import { forbiddenWorkflowChange, judgePush } from './push-rules.js';
import { settlePush, signatureOf, updateRefs } from './pushes.js';
import { Refusal } from './refusal.js';
import type { Repository } from './repository.js';
import { rulesFor } from './rules.js';
import type { MergeMethod } from './settings.js';

export interface MergeRequest {
  method: MergeMethod;
  expectedHead?: string;
  title?: string;
  message?: string;
}

const METHOD_NAMES = { merge: 'Merge commits', squash: 'Squash merges', rebase: 'Rebase merges' };

const webFlow = (repo: Repository) => ({ name: 'GitHub', email: 'noreply@github.com', time: repo.world.clock.now() });

function refuse(message: string): never {
  throw new Refusal(405, message);
}

export function mergePull(pull: Pull, by: Credential, request: MergeRequest): string {
  const { repo, baseSha, headSha } = pull;
  const { method, expectedHead = headSha } = request;
  demand(by, repo, 'contents', 'write');
  if (pull.state === 'closed') refuse('Pull Request is not mergeable');
  if (expectedHead !== headSha) throw new Refusal(409, 'Head branch was modified. Review and try the merge again.');
  if (pull.draft) refuse('Pull Request is still a draft');
  if (!allowsMethod(pull, by, method)) refuse(`${METHOD_NAMES[method]} are not allowed on this repository.`);
  const tree = mergedTree(repo.git, baseSha, headSha) ?? refuse('Pull Request has merge conflicts');
  const violation = ruleViolation(pull, by);
  if (violation) refuse(violation);

  const after = method === 'rebase' ? replay(pull, by) : commitMerge(pull, by, tree, request);
  const update = { ref: `refs/heads/${pull.baseRef}`, before: baseSha, after };
  const workflow = forbiddenWorkflowChange(repo, by, update);
  if (workflow) throw new Refusal(403, workflow);
  repo.git.setRef(update.ref, after);
  markMerged(pull, by, after);
  settlePush(repo, by, [update]);
  if (repo.world.settings.deleteBranchOnMerge) deleteMergedBranch(pull, by);
  return after;
}

function allowsMethod({ repo, baseRef }: Pull, by: Credential, method: MergeMethod): boolean {
  return (
    repo.world.settings.mergeMethods.includes(method) &&
    rulesFor(repo, baseRef, by).every(
      (rule) => (rule.mergeMethods?.includes(method) ?? true) && !(rule.linearHistory && method === 'merge'),
    )
  );
}

function commitMerge(pull: Pull, by: Credential, tree: string, request: MergeRequest): string {
  const { repo, baseSha, headSha } = pull;
  const squash = request.method === 'squash';
  const text = squash
    ? squashText(pull)
    : {
        title: `Merge pull request #${pull.number} from ${pull.headRepo.owner.login}/${pull.headRef}`,
        message: pull.title,
      };
  return repo.git.writeCommit({
    tree,
    parents: squash ? [baseSha] : [baseSha, headSha],
    author: signatureOf(repo, squash ? pull.author : by.account),
    committer: webFlow(repo),
    message: `${request.title ?? text.title}\n\n${request.message ?? text.message}`,
  });
}

function squashText(pull: Pull) {
  const commits = pullCommits(pull).filter((commit) => commit.parents.length === 1);
  const [only, second] = commits;
  if (!only || second) {
    return {
      title: `${pull.title} (#${pull.number})`,
      message: commits.map((commit) => `* ${commit.message}`).join('\n\n'),
    };
  }
  const title = headline(only);
  return { title: `${title} (#${pull.number})`, message: only.message.slice(title.length).trim() };
}

/** Unlike git, GitHub writes new commits even where it could fast-forward. */
function replay(pull: Pull, by: Credential): string {
  const { git } = pull.repo;
  let tip = pull.baseSha;
  for (const commit of pullCommits(pull).filter(({ parents }) => parents.length === 1)) {
    const tree = mergedTree(git, tip, commit.sha, commit.parents) ?? refuse("This branch can't be rebased");
    const committer = { ...signatureOf(pull.repo, by.account), email: 'noreply@github.com' };
    if (tree !== git.commit(tip).tree) tip = git.writeCommit({ ...commit, tree, parents: [tip], committer });
  }
  return tip;
}

/** The one way of deleting a branch that retargets the pull requests based on it. Any other closes them. */
function deleteMergedBranch(pull: Pull, by: Credential): void {
  const { repo, headRef } = pull;
  const update = { ref: `refs/heads/${headRef}`, before: pull.headSha };
  const stillUsed = repo.openPulls().some((other) => other.headRepo === repo && other.headRef === headRef);
  if (pull.headRepo !== repo || stillUsed || judgePush(repo, by, update)) return;
  for (const child of repo.openPulls()) if (child.baseRef === headRef) retarget(child, by, pull.baseRef);
  updateRefs(repo, by, [update]);
}

/** Merges a commit into a branch with no pull request. Returns nothing if the branch already has it. */
export function mergeIntoBranch(
  repo: Repository,
  by: Credential,
  branch: string,
  sha: string,
  message: string,
): string | undefined {
  const before = repo.commit(`refs/heads/${branch}`).sha;
  if (isAncestor(repo.git, sha, before)) return undefined;
  const tree = mergedTree(repo.git, before, sha);
  if (!tree) throw new Refusal(409, 'Merge conflict');
  const after = repo.git.writeCommit({
    tree,
    parents: [before, sha],
    author: signatureOf(repo, by.account),
    committer: webFlow(repo),
    message,
  });
  updateRefs(repo, by, [{ ref: `refs/heads/${branch}`, before, after }]);
  return after;
}
