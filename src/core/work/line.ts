import { type Effect, note } from '../effects.js';
import { type Hold, holdOn } from '../ledger/ledger.js';
import type { Evidence } from '../proof/evidence.js';
import { flawOf, joinQueue } from '../schedule/queue.js';
import type { Snapshot } from '../snapshot.js';
import { nameKey } from '../spec/scenarios.js';
import { type Feature, locate, type Trace } from '../spec/tree.js';
import { type Stack, stackOf } from '../stack/chain.js';
import { isProved } from '../stack/progress.js';
import type { Claims, Line } from './order.js';
import { MOST_FOLLOWERS, type Result } from './result.js';
import { withPassed } from './verdict.js';

export function claimsOf(feature: Feature, { claims }: Trace): Claims {
  const own = new Set(claims.map(nameKey));
  const names = feature.scenarios.map(({ name }) => name);
  return { scenarios: claims, otherScenarios: names.filter((name) => !own.has(nameKey(name))) };
}

function stackAround(snapshot: Snapshot, issue: number): Stack | undefined {
  const at = locate(snapshot.epics, issue);
  return at?.trace && stackOf(snapshot, at.epic, at.feature);
}

/** Where a Trace stands among those that have yet to join, if a worker could then save them a test job. */
export function lineOf(snapshot: Snapshot, { issue }: Hold): Line | undefined {
  const stack = stackAround(snapshot, issue);
  const queue = stack ? joinQueue(stack) : [];
  const place = queue.findIndex(({ trace }) => trace.number === issue);
  if (!stack || place < 0) return undefined;
  const later = queue.slice(place + 1, place + 1 + MOST_FOLLOWERS);
  // One that needs this Trace cannot be built before it has joined, and the rest are behind that one.
  const end = later.findIndex(({ awaited, aside }) => aside ?? awaited.includes(issue));
  const followers = (end < 0 ? later : later.slice(0, end)).map(({ trace }) => ({
    issue: trace.number,
    claims: claimsOf(stack.feature, trace),
  }));
  const after = queue[place - 1]?.trace.number;
  return after === undefined && followers.length === 0 ? undefined : { after, root: stack.root.name, followers };
}

/** Whether evidence is of the scenarios that a Trace claims now. A re-aim may have changed them since the order. */
function covers({ scenarios }: Evidence, { claims }: Trace): boolean {
  const shown = new Set(scenarios.map(({ scenario }) => nameKey(scenario)));
  return claims.every((name) => shown.has(nameKey(name)));
}

/**
 * Keeps what a worker found of its siblings' rebased trees. That is only a test run, so it counts only for work that
 * has itself been proved. The tick still makes each rebase, and finds it tested if it gives the same tree.
 */
export function noteFollowers(snapshot: Snapshot, hold: Hold, { followers = [] }: Result): Effect[] {
  const stack = followers.length > 0 ? stackAround(snapshot, hold.issue) : undefined;
  return followers.flatMap(({ issue, head, evidence }): Effect[] => {
    const trace = stack?.feature.traces.find(({ number }) => number === issue);
    const item = snapshot.ledger.items[issue];
    if (!stack || !trace || item?.saved?.head !== head || holdOn(snapshot.ledger, issue)) return [];
    const sound = isProved(snapshot, item.saved.tree) && !flawOf(stack, issue) && !item.repair;
    if (!sound || !evidence.passed || !covers(evidence, trace)) return [];
    return [
      { kind: 'file', issue, at: hold.at, add: { charges: {}, evidence } },
      note(issue, { passed: withPassed(item.passed, item.saved.tree, evidence.tree) }),
    ];
  });
}
