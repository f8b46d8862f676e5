import type { Ledger } from '../ledger/ledger.js';
import { remembered } from '../remember.js';
import type { Snapshot } from '../snapshot.js';
import { type Branch, issueOfBranch } from './branches.js';
import type { EndedPull, OpenPull } from './pull.js';

const openByIssue = remembered((open: OpenPull[]) => Map.groupBy(open, ({ branch }) => issueOfBranch(branch)));
const endedByIssue = remembered((ended: EndedPull[]) => Map.groupBy(ended, ({ branch }) => issueOfBranch(branch)));
const branchesByIssue = remembered((branches: Branch[]) => Map.groupBy(branches, ({ name }) => issueOfBranch(name)));
const provedTrees = remembered((items: Ledger['items']) => {
  const trees = new Set<string>();
  for (const { passed = [] } of Object.values(items)) for (const tree of passed) trees.add(tree);
  return trees;
});

export function openPullOf({ open }: Snapshot, issue: number): OpenPull | undefined {
  return openByIssue(open).get(issue)?.[0];
}

/** An issue's last merged or closed pull request, unless it has an open one or newer work. */
export function endedPullOf(snapshot: Snapshot, issue: number): EndedPull | undefined {
  const pull = endedByIssue(snapshot.ended).get(issue)?.at(-1);
  if (!pull) return undefined;
  const { saved, superseded } = snapshot.ledger.items[issue] ?? {};
  const newer = saved && !saved.replaces && saved.head !== pull.head;
  return newer || superseded === pull.number || openPullOf(snapshot, issue) ? undefined : pull;
}

export function branchOf({ branches, ledger }: Snapshot, issue: number): Branch | undefined {
  const own = branchesByIssue(branches)
    .get(issue)
    ?.filter(({ oid }) => oid !== ledger.items[issue]?.discarded);
  return own?.find(({ name }) => name === ledger.items[issue]?.branch) ?? own?.[0];
}

/** The branch that a merged pull request's commits have reached. One merged into a base that had itself merged is stuck there. */
export function reached(snapshot: Snapshot, { base, mergedAt = '' }: EndedPull, among = snapshot.ended): string {
  const now = snapshot.branches.find(({ name }) => name === base);
  const carrier = among.find((pull) => {
    if (pull.branch !== base || !pull.mergedAt) return false;
    // GitHub's times are whole seconds. Within one, a branch that has moved on tells which came first.
    return pull.mergedAt === mergedAt ? (now?.oid ?? pull.head) === pull.head : pull.mergedAt > mergedAt;
  });
  return carrier
    ? reached(
        snapshot,
        carrier,
        among.filter((pull) => pull !== carrier),
      )
    : base;
}

/** Where an issue's merged work is now, if it has any. */
export function mergedInto(snapshot: Snapshot, issue: number): string | undefined {
  const pull = endedPullOf(snapshot, issue);
  return pull?.mergedAt ? reached(snapshot, pull) : undefined;
}

/** Whether the engine saw the tests pass on a tree. Evidence belongs to the tree, whichever item earned it. */
export function isProved({ ledger }: Snapshot, tree: string): boolean {
  return provedTrees(ledger.items).has(tree);
}

/** Why a tree fell short, if it did. */
export function failureOf({ ledger }: Snapshot, issue: number, tree: string): string | undefined {
  const failed = ledger.items[issue]?.failed;
  return failed?.tree === tree ? failed.reason : undefined;
}

/** Whether a tree's tests pass, but its proof left something that only a person can judge. */
export function needsReview({ ledger }: Snapshot, issue: number, tree: string): boolean {
  const failed = ledger.items[issue]?.failed;
  return failed?.tree === tree && failed.review === true;
}
