import { askPerson, type Wait, waitFor } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import type { Epic, Feature } from '../spec/tree.js';
import { issueList, quote } from '../text.js';
import { type Branch, branchName, issueOfBranch } from './branches.js';
import { branchOf, endedPullOf, mergedInto, openPullOf } from './progress.js';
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
  /** Why nothing may join or merge just now. */
  fault?: Wait;
}

function faultOf({ snapshot, feature, root, rootExists, pulls, tip }: Stack): Wait | undefined {
  const stray = feature.traces
    .flatMap(({ number }) => openPullOf(snapshot, number) ?? [])
    .filter((pull) => !pulls.includes(pull));
  const [first] = stray;
  if (stray.some(({ base }) => endedPullOf(snapshot, issueOfBranch(base) ?? 0)?.mergedAt)) {
    return waitFor('event', feature.number, 'a pull request is still based on a branch that has merged');
  }
  if (first) {
    return askPerson(
      feature.number,
      `its stack does not lead to pull request ${issueList(stray.map(({ number }) => number))}`,
      `Reopen the pull request below #${first.number}, or change the base of #${first.number} to ${quote(tip.name)}.`,
    );
  }
  const safe = [snapshot.target.name, ...(rootExists ? [root.name] : []), ...pulls.map(({ branch }) => branch)];
  for (const { number } of feature.traces.filter(({ state }) => state === 'open')) {
    const branch = mergedInto(snapshot, number);
    if (branch === undefined || safe.includes(branch)) continue;
    return askPerson(
      number,
      `it was merged into ${quote(branch)}, which no longer leads to ${quote(snapshot.target.name)}`,
      `Restore that branch if it is gone, and merge it into ${quote(root.name)} by a pull request.`,
    );
  }
  return undefined;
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
  const stack = { snapshot, epic, feature, root, rootExists: existing !== undefined, pulls, tip };
  return { ...stack, fault: faultOf(stack) };
}
