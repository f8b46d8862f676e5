import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import type { Commit } from '../core/stack/branches.js';
import { quote } from '../core/text.js';
import { treeOf } from './commits.js';
import { git, gitPaths, tryGit } from './git.js';
import type { Logged } from './history.js';
import type { Mirror } from './mirror.js';
import { inScratch } from './scratch.js';

export interface Move {
  head: string;
  onto: string;
  /** The commits to put on `onto`. With none given, `onto` is merged into `head`. */
  picks?: readonly Logged[];
  /** Settle conflicts in favour of `head`. Otherwise their markers are committed. */
  force?: boolean;
}

/** Stages a change however it turns out, and returns the paths that conflicted. */
async function stage(checkout: string, args: readonly string[]): Promise<string[]> {
  const { ok, stderr } = await tryGit(checkout, args);
  if (ok) return [];
  const conflicts = await gitPaths(checkout, ['diff', '-z', '--name-only', '--diff-filter=U']);
  if (conflicts.length === 0)
    throw new Failure('refused', `git ${args[0] ?? ''} failed: ${quote(stderr, 300)}.`, 'Rebase the branch by hand.');
  await git(checkout, ['add', '--all']);
  return conflicts;
}

async function merge(checkout: string, { onto, force }: Move): Promise<string[]> {
  const args = ['merge', '--no-ff', '-m', 'Merge the base branch', ...(force ? ['-Xours'] : []), onto];
  const conflicts = await stage(checkout, args);
  if (conflicts.length > 0) await git(checkout, ['commit', '--quiet', '-m', 'Merge the base branch']);
  return conflicts;
}

async function pick(checkout: string, { picks = [], onto, force }: Move): Promise<string[]> {
  const conflicts: string[] = [];
  let tip = onto;
  for (const { oid, parents } of picks) {
    if (parents[0] === tip) {
      await git(checkout, ['reset', '--quiet', '--hard', oid]);
      tip = oid;
      continue;
    }
    conflicts.push(...(await stage(checkout, ['cherry-pick', '--no-commit', ...(force ? ['-Xtheirs'] : []), oid])));
    // A change that is already there leaves nothing to commit.
    if ((await tryGit(checkout, ['diff', '--cached', '--quiet'])).ok) continue;
    await git(checkout, ['commit', '--quiet', '--allow-empty-message', '--cleanup=verbatim', '-C', oid]);
    tip = '';
  }
  return [...new Set(conflicts)];
}

/** Brings a branch up to date with another commit, off to the side. Commits keep their authors and messages. */
export function replay(mirror: Mirror, move: Move): Promise<Commit & { conflicts: string[] }> {
  return inScratch(async (scratch) => {
    const checkout = join(scratch, 'checkout');
    await mirror.git(['worktree', 'add', '--quiet', '--detach', checkout, move.picks ? move.onto : move.head]);
    try {
      const conflicts = await (move.picks ? pick : merge)(checkout, move);
      const oid = await git(checkout, ['rev-parse', 'HEAD']);
      return { oid, tree: await treeOf(mirror, oid), conflicts };
    } finally {
      await mirror.git(['worktree', 'remove', '--force', checkout]);
    }
  });
}
