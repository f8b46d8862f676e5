import { Failure } from '../core/failure.js';
import type { Snapshot } from '../core/snapshot.js';
import { quote } from '../core/text.js';
import type { UpkeepWrite } from '../core/upkeep/writes.js';
import { commitTree, treeOf } from '../git/commits.js';
import { changesLines, editTree } from '../git/edits.js';
import { ensureBabysitComment } from '../github/babysit-comment.js';
import { pullNeeding } from '../github/branches.js';
import { readFeedback, resolveThreads } from '../github/threads.js';
import { tryFetch } from '../procedures/babysit/suggested.js';
import { babysitMessage } from '../report/babysit.js';
import { dropSaved, keep, push, usesConventional } from './git-writes.js';
import type { Reading } from './introspect.js';
import { sign } from './signing.js';
import type { World } from './world.js';

type Of<Kind> = Extract<UpkeepWrite, { kind: Kind }>;

async function addCommit(world: World, snapshot: Snapshot, write: Of<'addCommit'>): Promise<void> {
  const { mirror } = world;
  const { pull, branch, head, at, additions } = write;
  await mirror.fetch(head, ...additions.flatMap(({ change }) => ('commit' in change ? change.commit : [])));
  const conventional = await usesConventional(mirror, snapshot);
  let commit = head;
  for (const { pushed, change } of additions) {
    const tree = await ('commit' in change ? treeOf(mirror, change.commit) : editTree(mirror, commit, change.files));
    commit = await commitTree(mirror, tree, commit, babysitMessage(pull, pushed, conventional), at);
  }
  if (!snapshot.rules.signatures) return push(mirror, { kind: 'push', branch, commit, expected: head });
  // One unsigned commit would keep the pull request from merging.
  try {
    const saved = {
      head: await keep(mirror, pull, commit),
      tree: await treeOf(mirror, commit),
      base: head,
      on: branch,
    };
    const entry = await sign(world, { kind: 'sign', issue: pull, saved });
    const signed = entry.kind === 'item' ? entry.set?.saved?.head : undefined;
    await push(mirror, { kind: 'push', branch, commit: signed ?? commit, expected: head });
  } finally {
    await dropSaved(mirror, { kind: 'dropSaved', issues: [pull] });
  }
}

/** The repair was told only what opened each thread, so one that a writer has replied in stays open. */
async function repairedThreads({ world, people }: Reading, write: Of<'resolveRepaired'>): Promise<string[]> {
  const { github, mirror } = world;
  const { pull, reviews, from, to } = write;
  const [feedback] = await readFeedback(github, [pull]);
  await mirror.fetch(from, to);
  const ids: string[] = [];
  for (const { id, review = '', path, origin, comments } of feedback?.threads ?? []) {
    if (!reviews.includes(review) || path === undefined || !origin) continue;
    const [opened, ...replied] = await Promise.all(comments.map(({ author }) => people.mayWrite(author)));
    if (!opened || replied.includes(true) || !(await tryFetch(mirror, origin.commit))) continue;
    const addressed =
      (await changesLines(mirror, [from, to], path)) &&
      (await changesLines(mirror, [origin.commit, to], path, origin.lines));
    if (addressed) ids.push(id);
  }
  return ids;
}

/** A thread that stays open harms nothing, so a refusal must not keep the push before it from being recorded. */
async function tryResolving({ github, say }: World, threads: readonly string[]): Promise<void> {
  try {
    await resolveThreads(github, threads);
  } catch (error) {
    if (!(error instanceof Failure) || error.kind !== 'refused') throw error;
    say(`A review thread stays open. ${error.message}`);
  }
}

export async function writeUpkeep(reading: Reading, snapshot: Snapshot, write: UpkeepWrite): Promise<void> {
  const { world, isOurs } = reading;
  switch (write.kind) {
    case 'deleteBranch': {
      const { branch, expected } = write;
      const pull = await pullNeeding(world.github, branch);
      if (pull) throw new Failure('changed', `Pull request #${pull} now needs the branch ${quote(branch)}.`);
      return push(world.mirror, { kind: 'push', branch, commit: null, expected });
    }
    case 'addCommit':
      return addCommit(world, snapshot, write);
    case 'resolveThreads':
      return tryResolving(world, write.threads);
    case 'resolveRepaired':
      return tryResolving(world, await repairedThreads(reading, write));
    case 'showBabysitting':
      return ensureBabysitComment(world.github, isOurs, write.pull, write.text);
  }
}
