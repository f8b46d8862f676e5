import picomatch from 'picomatch';
import type { Instant } from '../time.js';
import { type NamedBranch, type Surroundings, whyShared } from './shared-branches.js';

export interface ListedBranch extends NamedBranch {
  oid: string;
}

export interface PastBranch extends ListedBranch {
  committedAt: Instant;
  /** Its merged pull requests: the head that each had, and the commit that merging it made. */
  merges: { pull: number; head: string; commit?: string }[];
}

/** The target's commits, and those of them that were once its tip. */
export interface TargetHistory {
  all: ReadonlySet<string>;
  tips: ReadonlySet<string>;
}

export interface Fate {
  branch: PastBranch;
  merged: boolean;
  /** A clause: the proof, or why there is none. */
  why: string;
}

/** The branches that nothing needs and nothing reserves. A fork's pull request has no `branch` here, but needs its base. */
export function unclaimed(
  around: Surroundings,
  branches: readonly ListedBranch[],
  pulls: readonly { branch?: string; base: string }[],
  keep: readonly string[],
): ListedBranch[] {
  const needed = new Set(pulls.flatMap(({ branch, base }) => [branch, base]));
  const isKept = picomatch([...keep], { dot: true });
  return branches.filter((branch) => !needed.has(branch.name) && !isKept(branch.name) && !whyShared(around, branch));
}

export function fateOf(branch: PastBranch, { all, tips }: TargetHistory): Fate {
  const exact = branch.merges.filter(({ head }) => head === branch.oid);
  const landed = exact.find(({ commit }) => commit !== undefined && all.has(commit));
  if (landed) return { branch, merged: true, why: `it merged in #${landed.pull}` };
  // A new branch, a bookmark and one that was merged by fast-forward all look like this.
  if (tips.has(branch.oid)) return { branch, merged: false, why: 'it has no commits of its own' };
  if (all.has(branch.oid)) return { branch, merged: true, why: 'the target has all its commits' };
  const [elsewhere, earlier] = [exact.at(-1), branch.merges.at(-1)];
  const why = elsewhere
    ? `the merge of #${elsewhere.pull} is not in the target`
    : earlier
      ? `it has changed since #${earlier.pull} merged`
      : 'it has commits that the target lacks';
  return { branch, merged: false, why };
}
