import { askPerson, type Move, waitFor } from '../effects.js';
import { blockedDoubt } from '../questions/doubts.js';
import { allowsWork } from '../risk/matrix.js';
import { toleranceFor, TURN_ON } from '../risk/tolerance.js';
import type { Snapshot } from '../snapshot.js';
import { issueOfBranch } from './branches.js';
import { carriesOthers, carriesRejected } from './foreign.js';
import { failedChecks } from './green.js';
import { isProved } from './progress.js';
import type { OpenPull } from './pull.js';
import { beginRepair, goOnRepairing } from './repair.js';
import { isCurrent, restack } from './restack.js';
import { redness, requestedChanges, secondChance } from './trouble.js';
import type { Landing } from './update.js';

function isSound(snapshot: Snapshot, pull: OpenPull): boolean {
  const repairing = snapshot.ledger.items[issueOfBranch(pull.branch) ?? 0]?.repair;
  return isProved(snapshot, pull.head.tree) && failedChecks(snapshot, pull).length === 0 && !repairing;
}

/** Whether a pull request is no good as it stands, even to a person who would review it and merge it by hand. */
function isAskew({ snapshot, issue, pull, onto }: Landing, below: readonly OpenPull[], next: boolean): boolean {
  if (pull.base !== onto.name) return true;
  if (next) return pull.mergeState === 'conflicting' || carriesOthers(snapshot, issue, pull);
  // A native stack merges only while it is linear, so a change low in it is carried up, one layer at a time.
  const settled = below.every((other) => !other.lacksBase && isSound(snapshot, other));
  return (pull.native !== undefined && pull.lacksBase && settled) || carriesRejected(snapshot, issue, pull);
}

/**
 * Restacks or repairs a pull request that needs it, whether or not it may then merge unattended.
 * `below` are those beneath it, and `next` says that there are none to wait for.
 */
export function mend(landing: Landing, below: readonly OpenPull[], next: boolean): Move | undefined {
  const { snapshot, epic, issue, pull, onto } = landing;
  const item = snapshot.ledger.items[issue];
  if (item?.repair) {
    const asking = item.repair.head === pull.head.oid ? blockedDoubt(snapshot, epic, issue) : undefined;
    return asking ?? goOnRepairing(landing, item.repair, item.saved);
  }
  const askew = isAskew(landing, below, next);
  if (!allowsWork(toleranceFor(snapshot, epic, issue)))
    return askew ? askPerson(issue, 'the risk tolerance is `off`', TURN_ON) : undefined;
  if (askew) return restack(landing);
  const review = requestedChanges(snapshot, issue, pull);
  if (review) return beginRepair(landing, review);
  const red = redness(snapshot, issue, pull);
  if (!red) return undefined;
  // The fault, or its cure, may be in the base. Then no agent is paid to look for it here.
  const current = isCurrent(pull, onto);
  if (!current && next) return restack(landing);
  if (!below.every((other) => isSound(snapshot, other)))
    return waitFor('event', issue, `${red.why}, and those below it are seen to first`);
  if (!current) return restack(landing);
  return (red.cause === 'ci' ? secondChance(snapshot, issue, pull) : undefined) ?? beginRepair(landing, red);
}
