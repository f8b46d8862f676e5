import type { Proposal } from '../core/procedures/outcome.js';
import { digest } from '../core/text.js';
import type { Instant } from '../core/time.js';
import { commitTree, patchOf, treeOf } from './commits.js';
import { editTree } from './edits.js';
import { gitPaths, tryGit } from './git.js';
import { commitsOf, type Logged } from './history.js';
import type { Mirror } from './mirror.js';
import { replay } from './replay.js';

export interface Diff {
  base: string;
  tree: string;
  paths: string[];
  patch: string;
  /** The same for the same change, whatever its base. */
  change: string;
}

export async function diffOf(mirror: Mirror, { base, change }: Proposal): Promise<Diff> {
  await mirror.fetch(base, ...('commit' in change ? [change.commit] : []));
  const tree = await ('commit' in change ? treeOf(mirror, change.commit) : editTree(mirror, base, change.files));
  const paths = await gitPaths(await mirror.open(), [
    'diff-tree',
    '-r',
    '-z',
    '--no-renames',
    '--name-only',
    base,
    tree,
  ]);
  const patch = await patchOf(mirror, base, tree);
  return {
    base,
    tree,
    paths,
    patch,
    change: digest(patch.split('\n').filter((line) => !/^( |@@|index |$)/.test(line))),
  };
}

/** It names the commit's own tree, so a commit that a person has amended is no longer ours. */
const trailer = (tree: string): string => `Proposed-tree: ${tree}`;
const isOurs = ({ tree, message }: Logged): boolean => message.split('\n').includes(trailer(tree));

export async function conflicts(mirror: Mirror, head: string, onto: string): Promise<boolean> {
  await mirror.fetch(head, onto);
  return (await replay(mirror, { head, onto })).conflicts.length > 0;
}

/**
 * The next head of a proposal's branch, which is now at `tip`. Our own commit is replaced; a person's are kept, by a
 * merge. Undefined if theirs conflict with the change, or ours is no longer among them.
 */
export async function nextHead(
  mirror: Mirror,
  { base, tree }: Diff,
  title: string,
  at: Instant,
  tip?: string,
): Promise<string | undefined> {
  const message = `${title}\n\n${trailer(tree)}\n`;
  if (tip) await mirror.fetch(tip);
  const commits = tip ? await commitsOf(mirror, tip, [base]) : [];
  if (!tip || commits.every(isOurs)) return commitTree(mirror, tree, base, message, at);
  const last = commits.findLast(isOurs);
  if (!last) return undefined;
  // With our last commit for a parent, the merge below sees only what has changed since.
  const held = (await tryGit(await mirror.open(), ['merge-base', '--is-ancestor', base, last.oid])).ok;
  const ours = await mirror.git(['commit-tree', tree, '-p', last.oid, ...(held ? [] : ['-p', base])], {
    input: message,
  });
  const merged = await replay(mirror, { head: tip, onto: ours });
  return merged.conflicts.length === 0 ? merged.oid : undefined;
}
