import type { Move } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import type { Epic, Feature } from '../spec/tree.js';
import { type Branch, branchName, issueOfBranch } from './branches.js';
import { faultOf } from './faults.js';
import { branchOf, endedPullOf, openPullOf } from './progress.js';
import type { OpenPull } from './pull.js';

/** One Feature's chain of open Trace pull requests, with all that its deciders need. */
export interface Stack {
  snapshot: Snapshot;
  epic: Epic;
  feature: Feature;
  /** The feature branch or the target. A feature branch that is still to be made stands at the target's head. */
  root: Branch;
  rootExists: boolean;
  /** Bottom first. */
  pulls: OpenPull[];
  tip: Branch;
  /** Those above a pull request that was closed. */
  cut: OpenPull[];
  /** What must happen before anything joins or merges. */
  fault?: Move;
}

/** The open pull requests that stand, directly or not, on a Trace which has none and whose commits have gone nowhere. */
function cutOff(snapshot: Snapshot, { traces }: Feature, stray: readonly OpenPull[]): OpenPull[] {
  const cut = stray.filter(({ base }) => {
    const below = traces.find(({ number }) => number === issueOfBranch(base))?.number;
    return below !== undefined && !openPullOf(snapshot, below) && !endedPullOf(snapshot, below)?.mergedAt;
  });
  for (const { branch } of cut) cut.push(...stray.filter((pull) => pull.base === branch && !cut.includes(pull)));
  return cut;
}

/** The branch that a pull request should merge into. One that is cut off has none, until the Trace below it is given up. */
export function placeOf({ feature, root, pulls, tip }: Stack, pull: OpenPull): Branch | undefined {
  if (!pulls.includes(pull)) {
    const below = feature.traces.find(({ number }) => number === issueOfBranch(pull.base));
    return below?.state === 'open' ? undefined : tip;
  }
  const below = pulls[pulls.indexOf(pull) - 1];
  return below ? { name: below.branch, ...below.head } : root;
}

export function stackOf(snapshot: Snapshot, epic: Epic, feature: Feature): Stack {
  const existing = feature.delivery === 'trunk' ? snapshot.target : branchOf(snapshot, feature.number);
  const name = snapshot.ledger.items[feature.number]?.branch ?? branchName('feature', feature);
  const root = existing ?? { ...snapshot.target, name };
  const open = feature.traces.flatMap(({ number }) => openPullOf(snapshot, number) ?? []);
  const pulls: OpenPull[] = [];
  let tip = root;
  for (let next; (next = open.find((pull) => pull.base === tip.name && !pulls.includes(pull)));) {
    pulls.push(next);
    tip = { name: next.branch, ...next.head };
  }
  const cut = cutOff(
    snapshot,
    feature,
    open.filter((pull) => !pulls.includes(pull)),
  );
  const stack = { snapshot, epic, feature, root, rootExists: existing !== undefined, pulls, tip, cut };
  return { ...stack, fault: faultOf(stack) };
}
