import type { Write } from '../core/effects.js';
import { Failure } from '../core/failure.js';
import type { Entry } from '../core/ledger/entries.js';
import { resultsPrefix } from '../core/stack/branches.js';
import { commitsOf, type Logged } from '../git/history.js';
import { absentOn } from '../github/client.js';
import type { World } from './world.js';

/** GitHub signs only what a bot commits in its own name, so a person's name moves to a trailer. */
function messageOf({ author, message }: Logged): string {
  const trailer = `Co-authored-by: ${author}`;
  return author.includes('[bot] <') || message.includes(trailer) ? message : `${message.trimEnd()}\n\n${trailer}\n`;
}

/**
 * Has GitHub make saved commits again, which signs them. Their trees are already there, under the ref that keeps the
 * work, so modes, links and binary files need no upload. Commits that are on the branch stay as they are.
 */
export async function signCommits({ github, mirror }: World, head: string, kept: readonly string[]): Promise<string> {
  const { here, rest } = github;
  await mirror.fetch(head, ...kept);
  const made = new Map<string, string>();
  for (const commit of await commitsOf(mirror, head, kept)) {
    const parents = commit.parents.map((parent) => made.get(parent) ?? parent);
    const { data } = await rest.git.createCommit({ ...here, tree: commit.tree, parents, message: messageOf(commit) });
    if (data.tree.sha !== commit.tree)
      throw new Failure('refused', 'GitHub made a commit of another tree than the one that was tested.');
    if (!data.verification.verified)
      throw new Failure(
        'refused',
        'Signed commits are required, and GitHub does not sign those of this token.',
        'Use a GitHub App or GITHUB_TOKEN instead of a personal token.',
      );
    made.set(commit.oid, data.sha);
  }
  return made.get(head) ?? head;
}

export async function sign(world: World, { issue, saved }: Extract<Write, { kind: 'sign' }>): Promise<Entry> {
  const { here, rest } = world.github;
  const head = await signCommits(world, saved.head, saved.replaces ? [saved.base, saved.replaces] : [saved.base]);
  // 422 says that the ref exists.
  await rest.git.createRef({ ...here, ref: `${resultsPrefix(issue)}${head}`, sha: head }).catch(absentOn(422));
  return { kind: 'item', issue, set: { saved: { ...saved, head, signed: true } } };
}
