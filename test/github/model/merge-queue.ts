import { demand } from './access.js';
import type { Credential } from './accounts.js';
import { unmetCheck } from './checks.js';
import { HOUR } from './clock.js';
import { testMerge } from './mergeability.js';
import type { Pull } from './pulls.js';
import { Refusal } from './refusal.js';
import type { Repository } from './repository.js';
import { queueMethod, rulesFor } from './rules.js';
import { layersOf, mergeWithLayers } from './stack-merging.js';
import { trunkOf } from './stacks.js';
import { addToTimeline } from './timeline.js';

export interface QueueEntry {
  pull: Pull;
  head: string;
  by: Credential;
  /** The commit that is being checked, and the base that it was made from. */
  group?: { ref: string; sha: string; base: string; at: number };
}

export function enqueue(pull: Pull, by: Credential, expectedHead: string): void {
  const { repo } = pull;
  for (const layer of layersOf(pull, by, { method: queueMethod(repo, trunkOf(pull))!, expectedHead }))
    if (!repo.queue.some((entry) => entry.pull === layer)) repo.queue.push({ pull: layer, head: layer.headSha, by });
}

/** Returns whether the entry has left the queue, merged or not. */
function advance(entry: QueueEntry): boolean {
  const { pull, by } = entry;
  const { repo, baseRef, baseSha } = pull;
  const method = queueMethod(repo, baseRef);
  const merged = method && pull.state === 'open' && pull.headSha === entry.head && testMerge(pull);
  if (!merged) return true;
  if (entry.group?.base !== baseSha) {
    const ref = `refs/heads/gh-readonly-queue/${baseRef}/pr-${pull.number}-${baseSha}`;
    // Each group is a new commit, so the checks of an earlier one say nothing of it.
    const sha = repo.git.writeCommit({ ...repo.git.commit(merged), message: `Merge group ${repo.world.nextId()}` });
    if (entry.group) repo.git.setRef(entry.group.ref, undefined);
    repo.git.setRef(ref, sha);
    entry.group = { ref, sha, base: baseSha, at: repo.world.clock.now() };
    repo.world.raise({ name: 'merge_group', action: 'checks_requested', repo, by, pull, ref, sha });
  }
  const { sha, at } = entry.group;
  const required = rulesFor(repo, baseRef).flatMap((rule) => rule.requiredChecks);
  const unmet = required.flatMap((name) => unmetCheck(repo, sha, name) ?? []);
  if (unmet.length > 0) return unmet.some((why) => why.endsWith('failing.')) || repo.world.clock.now() > at + HOUR;
  try {
    mergeWithLayers(pull, by, { method });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return true;
}

function leave(entry: QueueEntry, by?: Credential): void {
  const { pull, group } = entry;
  pull.repo.queue.splice(pull.repo.queue.indexOf(entry), 1);
  if (group) pull.repo.git.setRef(group.ref, undefined);
  addToTimeline(pull, { kind: 'RemovedFromMergeQueueEvent', actor: by?.account });
}

export function dequeue(pull: Pull, by: Credential): void {
  demand(by, pull.repo, 'contents', 'write');
  const entry = pull.repo.queue.find((one) => one.pull === pull);
  if (!entry) throw new Refusal(422, 'The pull request is not in the merge queue.');
  leave(entry, by);
}

/** Checks one group at a time. */
export function runQueue(repo: Repository): void {
  for (let first = repo.queue[0]; first && advance(first); first = repo.queue[0]) leave(first);
}
