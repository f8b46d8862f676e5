import { askPerson, type Move, note, step, waitFor } from '../effects.js';
import type { Saved } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import { quote } from '../text.js';
import { want } from '../work/want.js';
import { type Branch, issueOfBranch } from './branches.js';
import { failureOf, isProved } from './progress.js';
import type { OpenPull } from './pull.js';

/** A pull request that is next to merge into `onto`. */
export interface Landing {
  snapshot: Snapshot;
  epic: number;
  issue: number;
  pull: OpenPull;
  onto: Branch;
}

/** Whether merging would give the very tree that was tested. */
export function isCurrent({ target }: Snapshot, pull: OpenPull, onto: Branch): boolean {
  if (pull.mergeState === 'behind') return false;
  return pull.fork?.tree === onto.tree || (onto.name === target.name && !pull.lacksTarget);
}

/** Another pull request that is about to move the same branch, which would waste a restack. */
function aheadInLine({ snapshot, pull, onto }: Landing): OpenPull | undefined {
  return snapshot.open.find((other) => {
    if (other === pull || other.base !== onto.name) return false;
    const issue = issueOfBranch(other.branch) ?? 0;
    const { saved, failed, parked } = snapshot.ledger.items[issue] ?? {};
    const restacking = saved?.replaces === other.head.oid && saved.base === onto.oid && !failed && !parked;
    const inCi = [...(other.ci?.runs ?? []), ...(other.ci?.checks ?? [])].some(({ state }) => state === 'pending');
    return restacking || (inCi && isCurrent(snapshot, other, onto));
  });
}

function publish({ snapshot, epic, issue, pull, onto }: Landing, saved: Saved): Move {
  const failure = failureOf(snapshot, issue, saved.tree);
  if (failure) {
    return askPerson(
      issue,
      `on top of ${quote(onto.name)}, ${failure}`,
      `Bring ${quote(pull.branch)} up to date and push a fix.`,
    );
  }
  if (!isProved(snapshot, saved.tree))
    return want(snapshot, { kind: 'verify', issue, epic, base: saved.head, on: pull.branch });
  return step(
    issue,
    `Brought pull request #${pull.number} up to date with ${quote(onto.name)}.`,
    { kind: 'push', branch: pull.branch, commit: saved.head, expected: pull.head.oid },
    { kind: 'verdict', commit: saved.head, passed: true },
    note(issue, { saved: undefined }),
  );
}

/** Moves a pull request onto its base's head, off to the side. Its branch changes only after the new tree has passed the tests. */
export function restack(landing: Landing): Move {
  const { snapshot, issue, pull, onto } = landing;
  const { saved, conflict } = snapshot.ledger.items[issue] ?? {};
  if (saved?.replaces === pull.head.oid && saved.base === onto.oid) return publish(landing, saved);
  if (conflict?.head === pull.head.oid && conflict.onto === onto.oid) {
    return askPerson(
      issue,
      `pull request #${pull.number} conflicts with ${quote(onto.name)}`,
      `Resolve the conflict on ${quote(pull.branch)}.`,
    );
  }
  const ahead = aheadInLine(landing);
  if (ahead) return waitFor('event', issue, `pull request #${ahead.number} lands on ${quote(onto.name)} first`);
  // A feature branch is shared history, so the target is merged into it.
  const by = pull.branch.startsWith('feature/') ? 'merge' : 'rebase';
  const head = pull.head.oid;
  return {
    ...step(issue, undefined, { kind: 'replay', issue, by, head, onto: onto.oid, on: onto.name, replaces: head }),
    lands: onto.name,
  };
}
