import { type Move, step, waitFor } from '../effects.js';
import type { Trouble } from '../ledger/item.js';
import type { Snapshot } from '../snapshot.js';
import { failedChecks, names } from './green.js';
import { failureOf, isProved, needsReview } from './progress.js';
import type { OpenPull } from './pull.js';

export function runKey(run: number): string {
  return `run-${run}`;
}

function isTried({ ledger }: Snapshot, issue: number, key: string): boolean {
  return ledger.items[issue]?.tried?.includes(key) ?? false;
}

/** The ledger keeps this many of the things that have had their one try. */
const TRIES_KEPT = 12;

export function withTried({ ledger }: Snapshot, issue: number, keys: readonly string[]): string[] {
  return [...(ledger.items[issue]?.tried ?? []).slice(-TRIES_KEPT), ...keys];
}

export function requestedChanges(snapshot: Snapshot, issue: number, pull: OpenPull): Trouble | undefined {
  const keys = pull.reviews.flatMap(({ approved, id }) => (approved || isTried(snapshot, issue, id) ? [] : id));
  const why = `a reviewer asked for changes to pull request #${pull.number}`;
  return keys.length > 0 ? { cause: 'review', why, keys } : undefined;
}

/** What is red on a pull request's head: the engine's own test run, or else CI. */
export function redness(snapshot: Snapshot, issue: number, pull: OpenPull): Trouble | undefined {
  const { tree, oid } = pull.head;
  const here = `pull request #${pull.number}`;
  if (!isProved(snapshot, tree)) {
    const failure = needsReview(snapshot, issue, tree) ? undefined : failureOf(snapshot, issue, tree);
    return failure ? { cause: 'tests', why: `on ${here}, ${failure}`, keys: [] } : undefined;
  }
  const failed = failedChecks(snapshot, pull);
  const key = `ci-${oid.slice(0, 12)}`;
  if (failed.length === 0 || isTried(snapshot, issue, key)) return undefined;
  return { cause: 'ci', why: `${names(failed)} failed on ${here}`, keys: [key] };
}

/** Gives failed Actions jobs a second run before they count. Other CI cannot be run again from here. */
export function secondChance(snapshot: Snapshot, issue: number, pull: OpenPull): Move | undefined {
  const failed = failedChecks(snapshot, pull);
  const runs = pull.ci?.runs.filter(({ id }) => failed.some(({ run }) => run === id)) ?? [];
  const going = runs.filter(({ state }) => state === 'pending');
  if (going.length > 0)
    return waitFor('event', issue, `${names(going)} is still running on pull request #${pull.number}`);
  const first = runs.find(({ id, attempt }) => attempt === 1 && !isTried(snapshot, issue, runKey(id)));
  const says = `Asked for a second run of the jobs that failed on pull request #${pull.number}.`;
  return first && step(issue, says, { kind: 'rerun', issue, run: first.id });
}
