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
import { queueMethod, rulesFor } from './rules.js';
import type { MergeMethod } from './settings.js';
import { stackOf, trunkOf } from './stacks.js';

export interface MergeRequest {
  method: MergeMethod;
  expectedHead?: string;
  title?: string;
  message?: string;
}

const METHOD_NAMES = { merge: 'Merge commits', squash: 'Squash merges', rebase: 'Rebase merges' };

export const webFlow = (repo: Repository) => ({
  name: 'GitHub',
  email: 'noreply@github.com',
  time: repo.world.clock.now(),
});

function refuse(message: string): never {
  throw new Refusal(405, message);
}

/** The ordinary merge, which knows neither stacks nor queues. */
export function mergePull(pull: Pull, by: Credential, request: MergeRequest): string {
  if (stackOf(pull))
    throw new Refusal(403, 'Merging stacked PRs is only supported by the asynchronous merge endpoint.');
  if (queueMethod(pull.repo, pull.baseRef)) refuse('Changes must be made through the merge queue');
  checkMerge(pull, by, request);
  const sha = landPull(pull, by, request, { branch: pull.baseRef });
  if (pull.repo.world.settings.deleteBranchOnMerge) deleteMergedBranch(pull, by);
  return sha;
}

export function checkMerge(pull: Pull, by: Credential, { method, expectedHead = pull.headSha }: MergeRequest): void {
  const { repo, baseSha, headSha } = pull;
  demand(by, repo, 'contents', 'write');
  if (pull.state === 'closed') refuse('Pull Request is not mergeable');
  if (expectedHead !== headSha) throw new Refusal(409, 'Head branch was modified. Review and try the merge again.');
  if (pull.draft) refuse('Pull Request is still a draft');
  if (!allowsMethod(pull, by, method)) refuse(`${METHOD_NAMES[method]} are not allowed on this repository.`);
  if (!mergedTree(repo.git, baseSha, headSha)) refuse('Pull Request has merge conflicts');
  const violation = ruleViolation(pull, by);
  if (violation) refuse(violation);
}

/** `from` is where an upper layer of a stack starts. */
export function landPull(pull: Pull, by: Credential, request: MergeRequest, to: { branch: string; from?: string }) {
  const { repo, headSha } = pull;
  const before = repo.branch(to.branch)!;
  const tree = mergedTree(repo.git, before, headSha, to.from ? [to.from] : undefined)!;
  const after = request.method === 'rebase' ? replay(pull, by, before) : commitMerge(pull, by, before, tree, request);
  const update = { ref: `refs/heads/${to.branch}`, before, after };
  const workflow = forbiddenWorkflowChange(repo, by, update);
  if (workflow) throw new Refusal(403, workflow);
  if (request.method !== 'rebase') repo.signed.add(after);
  repo.git.setRef(update.ref, after);
  markMerged(pull, by, after);
  settlePush(repo, by, [update]);
  return after;
}

function allowsMethod(pull: Pull, by: Credential, method: MergeMethod): boolean {
  const { repo } = pull;
  return (
    repo.world.settings.mergeMethods.includes(method) &&
    rulesFor(repo, trunkOf(pull), by).every(
      (rule) =>
        (rule.mergeMethods?.includes(method) ?? true) &&
        !(rule.linearHistory && method === 'merge') &&
        !(rule.signatures && method === 'rebase'),
    )
  );
}

function commitMerge(pull: Pull, by: Credential, baseSha: string, tree: string, request: MergeRequest): string {
  const { repo, headSha } = pull;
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
function replay(pull: Pull, by: Credential, onto: string): string {
  const { git } = pull.repo;
  let tip = onto;
  for (const commit of pullCommits(pull).filter(({ parents }) => parents.length === 1)) {
    const tree = mergedTree(git, tip, commit.sha, commit.parents) ?? refuse("This branch can't be rebased");
    const committer = { ...signatureOf(pull.repo, by.account), email: 'noreply@github.com' };
    if (tree !== git.commit(tip).tree) tip = git.writeCommit({ ...commit, tree, parents: [tip], committer });
  }
  return tip;
}

/** The one way of deleting a branch that retargets the pull requests based on it. Any other closes them. */
export function deleteMergedBranch(pull: Pull, by: Credential): void {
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
