import { type Move, step } from '../effects.js';
import type { Saved } from '../ledger/item.js';
import { holdOn } from '../ledger/ledger.js';
import { quote } from '../text.js';
import { want } from '../work/want.js';
import { type Branch, issueOfBranch } from './branches.js';
import { failureOf, isProved, needsReview } from './progress.js';
import type { OpenPull } from './pull.js';
import { beginRepair } from './repair.js';
import { waitForTurn } from './turns.js';
import { type Landing, update } from './update.js';

/** Whether merging would give the very tree that was tested. A native stack must also be linear. */
export function isCurrent(pull: OpenPull, onto: Branch): boolean {
  if (pull.mergeState === 'behind') return false;
  return !pull.lacksBase || (!pull.native && pull.fork?.tree === onto.tree);
}

/** Another pull request that is about to move the same branch, which would waste a restack. */
function aheadInLine({ snapshot, pull, onto }: Landing): OpenPull | undefined {
  return snapshot.open.find((other) => {
    if (other === pull || other.base !== onto.name) return false;
    const issue = issueOfBranch(other.branch) ?? 0;
    const { saved, failed, parked, repair } = snapshot.ledger.items[issue] ?? {};
    const restacking = saved?.replaces === other.head.oid && saved.base === onto.oid && !failed && !parked && !repair;
    const inCi = [...(other.ci?.runs ?? []), ...(other.ci?.checks ?? [])].some(({ state }) => state === 'pending');
    const inTests = holdOn(snapshot.ledger, issue)?.base === other.head.oid;
    return restacking || ((inCi || inTests) && isCurrent(other, onto));
  });
}

function publish(landing: Landing, saved: Saved): Move {
  const { snapshot, epic, issue, pull, onto } = landing;
  const failure = failureOf(snapshot, issue, saved.tree);
  // Every other Feature waits for this turn at the target, so its tests and its CI run side by side.
  const early = pull.branch.startsWith('feature/') && !failure && !holdOn(snapshot.ledger, issue);
  if (early || isProved(snapshot, saved.tree) || needsReview(snapshot, issue, saved.tree))
    return update(landing, saved, `Brought pull request #${pull.number} up to date with ${quote(onto.name)}.`);
  return failure
    ? beginRepair(landing, { cause: 'tests', why: `on top of ${quote(onto.name)}, ${failure}`, keys: [] }, saved.head)
    : want(snapshot, { kind: 'verify', issue, epic, base: saved.head, on: pull.branch });
}

/** Moves a pull request onto its base's head, off to the side. A Trace's branch changes only after the new tree has passed the tests. */
export function restack(landing: Landing): Move {
  const { snapshot, issue, pull, onto } = landing;
  const { saved, conflict } = snapshot.ledger.items[issue] ?? {};
  if (saved?.replaces === pull.head.oid && saved.base === onto.oid) return publish(landing, saved);
  if (conflict?.head === pull.head.oid && conflict.onto === onto.oid) {
    const why = `pull request #${pull.number} conflicts with ${quote(onto.name)}`;
    return beginRepair(landing, { cause: 'conflict', why, keys: [] });
  }
  const ahead = aheadInLine(landing);
  if (ahead) return waitForTurn(issue, ahead);
  const head = pull.head.oid;
  return {
    ...step(issue, undefined, { kind: 'replay', issue, head, onto: onto.oid, on: onto.name, replaces: head }),
    lands: onto.name,
  };
}
