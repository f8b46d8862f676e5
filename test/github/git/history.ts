import type { BareRepository } from './bare.js';
import type { Commit } from './formats.js';

/** The commits that `tip` reaches without passing through `known`, parents first. */
export function walk(git: BareRepository, tip: string, known: ReadonlySet<string> = new Set()): Commit[] {
  const commits: Commit[] = [];
  const entered = new Set<string>();
  const stack: (string | Commit)[] = [tip];
  for (let next; (next = stack.pop());) {
    if (typeof next !== 'string') {
      commits.push(next);
    } else if (!entered.has(next) && !known.has(next)) {
      entered.add(next);
      stack.push(git.commit(next), ...git.commit(next).parents.toReversed());
    }
  }
  return commits;
}

const ancestors = (git: BareRepository, tip: string) => new Set(walk(git, tip).map((commit) => commit.sha));

/** `base..head`, oldest first. */
export function commitsBetween(git: BareRepository, base: string, head: string): Commit[] {
  return git.remember(`range ${base} ${head}`, () => walk(git, head, ancestors(git, base)));
}

export function isAncestor(git: BareRepository, ancestor: string, descendant: string): boolean {
  return commitsBetween(git, descendant, ancestor).length === 0;
}

/** None for unrelated histories; several after a criss-cross merge. */
export function mergeBases(git: BareRepository, a: string, b: string): string[] {
  return git.remember(`bases ${a} ${b}`, () => {
    const ofA = ancestors(git, a);
    const common = walk(git, b).filter((commit) => ofA.has(commit.sha));
    const older = new Set(common.flatMap((commit) => commit.parents));
    return common
      .map((commit) => commit.sha)
      .filter((sha) => !older.has(sha))
      .reverse();
  });
}

export function compare(git: BareRepository, base: string, head: string) {
  const [ahead, behind] = [commitsBetween(git, base, head), commitsBetween(git, head, base)];
  const status =
    ahead.length > 0 ? (behind.length > 0 ? 'diverged' : 'ahead') : behind.length > 0 ? 'behind' : 'identical';
  return { ahead, behind, status } as const;
}
