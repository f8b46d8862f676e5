import { type Effect, type Move, note, type Step, step } from '../effects.js';
import type { Item, Saved } from '../ledger/item.js';
import type { Snapshot } from '../snapshot.js';
import type { Branch } from './branches.js';
import { failureOf, isProved } from './progress.js';
import type { OpenPull } from './pull.js';

/** An open pull request, and the branch that it is to merge into. */
export interface Landing {
  snapshot: Snapshot;
  epic: number;
  issue: number;
  pull: OpenPull;
  onto: Branch;
  /** Of the issues behind it, and its own. */
  labels: string[];
}

/** Where signatures are required, GitHub makes the commits that are about to be pushed. */
export function signFirst({ rules }: Snapshot, issue: number, saved: Saved): Step | undefined {
  return rules.signatures && !saved.signed ? step(issue, undefined, { kind: 'sign', issue, saved }) : undefined;
}

/** Puts saved work on a pull request's branch, if that is still where it was. */
export function update(
  { snapshot, issue, pull, onto }: Landing,
  saved: Saved,
  says: string,
  set: Partial<Item> = {},
  afterwards: readonly Effect[] = [],
): Move {
  const retarget: Effect[] = pull.base === onto.name ? [] : [{ kind: 'retarget', pull: pull.number, base: onto.name }];
  const passed = isProved(snapshot, saved.tree);
  const pushing = step(
    issue,
    says,
    ...retarget,
    { kind: 'push', branch: pull.branch, commit: saved.head, expected: pull.head.oid },
    ...(passed || failureOf(snapshot, issue, saved.tree)
      ? [{ kind: 'verdict', commit: saved.head, passed } as const]
      : []),
    ...afterwards,
    note(issue, { ...set, saved: undefined }),
  );
  return signFirst(snapshot, issue, saved) ?? { ...pushing, lands: retarget.length > 0 ? onto.name : undefined };
}
