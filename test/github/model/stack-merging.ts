import { commitsBetween, isAncestor } from '../git/history.js';
import { mergedTree } from '../git/merge.js';
import type { Credential } from './accounts.js';
import { checkMerge, deleteMergedBranch, landPull, type MergeRequest, webFlow } from './merging.js';
import { retarget, type Pull } from './pulls.js';
import { settlePush, type RefUpdate } from './pushes.js';
import { Refusal } from './refusal.js';
import { stackOf, unmergedIn } from './stacks.js';

/** A pull request and the unmerged ones beneath it, bottom first, if all of them may merge. */
export function layersOf(pull: Pull, by: Credential, request: MergeRequest): Pull[] {
  const stack = stackOf(pull);
  const members = stack ? unmergedIn(stack) : [pull];
  const layers = members.slice(0, members.indexOf(pull) + 1);
  for (const layer of layers) {
    if (layer.state === 'closed') throw new Refusal(405, `Pull request #${layer.number} in the stack is closed.`);
    if (stack && !isAncestor(pull.repo.git, layer.baseSha, layer.headSha))
      throw new Refusal(405, 'The stack does not have a linear history, and must be rebased.');
    checkMerge(layer, by, layer === pull ? request : { method: request.method });
  }
  return layers;
}

/** The server's own rebase, which it signs. Nothing, on a conflict. */
function rebased({ repo, baseSha, headSha }: Pull, onto: string): string | undefined {
  let tip = onto;
  for (const commit of commitsBetween(repo.git, baseSha, headSha).filter(({ parents }) => parents.length === 1)) {
    const tree = mergedTree(repo.git, tip, commit.sha, commit.parents);
    if (!tree) return undefined;
    tip = repo.git.writeCommit({ ...commit, tree, parents: [tip], committer: webFlow(repo) });
    repo.signed.add(tip);
  }
  return tip;
}

/** Merges a pull request with all beneath it, then retargets the next and rebases the rest as far as they apply. */
export function mergeWithLayers(pull: Pull, by: Credential, request: MergeRequest): string {
  const { repo } = pull;
  const stack = stackOf(pull);
  const layers = layersOf(pull, by, request);
  const trunk = stack?.trunk ?? pull.baseRef;
  // Each layer is taken as it stood before the first of them moved the trunk.
  const above = (stack ? unmergedIn(stack) : []).slice(layers.length).map((one) => ({ ...one }));
  for (const [layer, baseSha] of layers.map((one) => [one, one.baseSha] as const))
    landPull(layer, by, request, { branch: trunk, from: layer === layers[0] ? undefined : baseSha });

  const updates: RefUpdate[] = [];
  let onto: string | undefined = repo.branch(trunk);
  if (above[0]?.state === 'open') retarget(repo.pull(above[0].number), by, trunk);
  for (const one of above) {
    onto = onto && one.state === 'open' ? rebased(one, onto) : undefined;
    if (onto) updates.push({ ref: `refs/heads/${one.headRef}`, before: one.headSha, after: onto });
  }
  for (const { ref, after } of updates) repo.git.setRef(ref, after);
  for (const { number } of above) repo.pull(number).rebasing = true;
  settlePush(repo, by, updates);
  for (const { number } of above) repo.pull(number).rebasing = false;
  if (repo.world.settings.deleteBranchOnMerge) for (const layer of layers) deleteMergedBranch(layer, by);
  return pull.merge!.sha;
}
