import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { BareRepository } from './bare.js';
import { TREE_MODE, type TreeEntry } from './formats.js';
import { mergeBases } from './history.js';
import { entriesOf, sameEntry, subtree } from './trees.js';

/** The merged tree of two commits, or `undefined` if they conflict. Naming the base makes it a cherry-pick. */
export function mergedTree(git: BareRepository, ours: string, theirs: string, bases = mergeBases(git, ours, theirs)) {
  const [base] = bases;
  if (!base) return undefined;
  return git.remember(`merge ${ours} ${theirs} ${bases.join(' ')}`, () => {
    const treeOf = (sha: string) => git.commit(sha).tree;
    return (
      (bases.length === 1 ? mergeDisjoint(git, treeOf(base), treeOf(ours), treeOf(theirs)) : undefined) ??
      mergeWithGit(git, ours, theirs, bases)
    );
  });
}

/** The usual case, which needs no git process. Gives up if both sides touched one file, or both removed it. */
function mergeDisjoint(
  git: BareRepository,
  base: string | undefined,
  ours: string,
  theirs: string,
): string | undefined {
  const sides = [base, ours, theirs].map((tree) => entriesOf(git, tree));
  const merged: TreeEntry[] = [];
  for (const name of new Set(sides.flatMap((side) => [...side.keys()]))) {
    const [was, left, right] = sides.map((side) => side.get(name));
    if (sameEntry(was, left) || sameEntry(was, right)) {
      const entry = sameEntry(was, left) ? right : left;
      if (entry) merged.push(entry);
    } else {
      const [oursBelow, theirsBelow] = [subtree(left), subtree(right)];
      const sha = oursBelow && theirsBelow && mergeDisjoint(git, subtree(was), oursBelow, theirsBelow);
      if (!sha) return undefined;
      if (git.tree(sha).length > 0) merged.push({ mode: TREE_MODE, name, sha });
    }
  }
  return git.writeTree(merged);
}

/** `merge-tree --write-tree` would be shorter, but needs git 2.38, and 2.40 for a chosen base. */
function mergeWithGit(git: BareRepository, ours: string, theirs: string, bases: string[]): string | undefined {
  const scratch = mkdtempSync(join(git.directory, 'merge-'));
  const cwd = join(scratch, 'tree');
  mkdirSync(cwd);
  const options = { cwd, env: { GIT_INDEX_FILE: join(scratch, 'index'), GIT_WORK_TREE: cwd } };
  try {
    git.run(['read-tree', '--reset', '-u', ours], options);
    const { status, stderr } = git.run(
      ['-c', 'merge.directoryRenames=false', 'merge-recursive', ...bases, '--', ours, theirs],
      options,
    );
    if (status > 1) throw new Error(`git merge-recursive failed: ${stderr}`);
    return status === 0 ? git.run(['write-tree'], options).stdout.toString().trim() : undefined;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
