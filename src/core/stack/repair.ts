import { askPerson, type Effect, type Move, note, step } from '../effects.js';
import type { Repair, Saved, Trouble } from '../ledger/item.js';
import { MATRIX } from '../risk/matrix.js';
import { whyHumanOnly } from '../risk/pull-risk.js';
import { toleranceFor } from '../risk/tolerance.js';
import { quote } from '../text.js';
import { want, whileWorking } from '../work/want.js';
import { failureOf, isProved, needsReview } from './progress.js';
import { redness, requestedChanges, withTried } from './trouble.js';
import { type Landing, update } from './update.js';

function whyByHand({ snapshot, issue, pull, labels }: Landing, { why }: Trouble): Move | undefined {
  const task = snapshot.ledger.items[issue]?.task;
  if (task) return askPerson(issue, `${why}, and only a person may make the repair`, `Do Task #${task}.`);
  if (pull.paths && !whyHumanOnly(snapshot, labels, pull.paths)) return undefined;
  return askPerson(issue, `${why}, and only a person may change it`, `Push a fix to ${quote(pull.branch)}.`);
}

/** Opens the one kind of repair that an open pull request gets. `top` is a restack of it that is to be repaired instead. */
export function beginRepair(landing: Landing, trouble: Trouble, top?: string): Move {
  const { issue, pull, onto } = landing;
  const start = { kind: 'beginRepair', issue, pull: pull.number, head: pull.head.oid, onto, trouble, top } as const;
  return whyByHand(landing, trouble) ?? step(issue, undefined, start);
}

/** Whether what a repair was opened for is still so. */
function stands({ snapshot, issue, pull, onto }: Landing, { cause, top, head, base }: Repair): boolean {
  if (top !== head) return base === onto.oid;
  if (cause === 'tests') return !isProved(snapshot, pull.head.tree);
  return (cause === 'review' ? requestedChanges : redness)(snapshot, issue, pull) !== undefined;
}

function attempt(landing: Landing, repair: Repair): Move {
  const { snapshot, epic, issue } = landing;
  const move =
    whyByHand(landing, repair) ?? want(snapshot, { kind: 'repair', issue, epic, base: repair.base, on: repair.on });
  return move.is === 'wait' && !move.reason.startsWith(repair.why)
    ? { ...move, reason: `${repair.why}, and ${move.reason}` }
    : move;
}

/** Where the tolerance allows, a repair for a review resolves the threads that it has addressed. */
function resolving({ snapshot, epic, issue, pull }: Landing, { cause, keys, top }: Repair, { head }: Saved): Effect[] {
  const allowed = MATRIX[toleranceFor(snapshot, epic, issue)].babysitting === 'repairs';
  if (cause !== 'review' || !allowed || head === top) return [];
  return [{ kind: 'resolveRepaired', pull: pull.number, reviews: keys, from: top, to: head }];
}

/** Takes an open repair through its attempts to the push. The branch changes only once the result is proved. */
export function goOnRepairing(landing: Landing, repair: Repair, saved: Saved | undefined): Move {
  const { snapshot, epic, issue, pull, onto } = landing;
  const working = whileWorking(snapshot, issue);
  if (working) return working;
  const here = `pull request #${pull.number}`;
  const over = { repair: undefined, saved: undefined, blocked: undefined };
  const finished = { ...over, tried: withTried(snapshot, issue, repair.keys) };
  const good =
    saved && !saved.unfinished && (isProved(snapshot, saved.tree) || needsReview(snapshot, issue, saved.tree));
  if (good && saved.head === pull.head.oid) {
    const says = saved.head === repair.head ? `The repair of ${here} found nothing to change.` : undefined;
    return step(issue, says, ...resolving(landing, repair, saved), note(issue, finished));
  }
  if (repair.head !== pull.head.oid) {
    // A person has pushed, or GitHub has rebased the stack. What was paid for goes on top, if it still applies.
    const movable = good && repair.top === repair.head && isProved(snapshot, saved.tree);
    return step(
      issue,
      undefined,
      movable ? { kind: 'moveRepair', issue, repair, saved, head: pull.head.oid, onto } : note(issue, over),
    );
  }
  const misplaced = pull.base !== onto.name && repair.base !== onto.oid;
  if (good && !misplaced)
    return update(landing, saved, `Pushed the repair of ${here}.`, finished, resolving(landing, repair, saved));
  if (repair.moved && saved && !misplaced && !failureOf(snapshot, issue, saved.tree))
    return want(snapshot, { kind: 'verify', issue, epic, base: saved.head, on: pull.branch });
  return !misplaced && stands(landing, repair) ? attempt(landing, repair) : step(issue, undefined, note(issue, over));
}
