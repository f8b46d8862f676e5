import { type Effect, type Move, note, step, type Wait, waitFor } from '../effects.js';
import type { Saved } from '../ledger/item.js';
import { riskOf } from '../risk/pull-risk.js';
import { skeletonOf } from '../schedule/order.js';
import { flawOf, joinQueue, type Place } from '../schedule/queue.js';
import type { Trace } from '../spec/tree.js';
import { issueList, quote } from '../text.js';
import { want, whileWorking } from '../work/want.js';
import { branchName } from './branches.js';
import type { Stack } from './chain.js';
import { whyNotGreen } from './green.js';
import { labelsBehind } from './land.js';
import { branchOf, isProved, mergedInto, needsReview, openPullOf } from './progress.js';
import { signFirst } from './update.js';

function publish(stack: Stack, trace: Trace, saved: Saved): Move {
  const { snapshot, epic, feature, root, rootExists, pulls, tip } = stack;
  const issue = trace.number;
  const branch = branchOf(snapshot, issue)?.name ?? snapshot.ledger.items[issue]?.branch ?? branchName('trace', trace);
  const existing = snapshot.branches.find(({ name }) => name === branch);
  const risk = riskOf(snapshot, labelsBehind(stack, trace));
  const passed = isProved(snapshot, saved.tree);
  const makeRoot: Effect[] = [
    note(feature.number, { epic: epic.number, branch: root.name }),
    { kind: 'push', branch: root.name, commit: saved.base, expected: null },
  ];
  const push: Effect = { kind: 'push', branch, commit: saved.head, expected: existing?.oid ?? null };
  const opening = step(
    issue,
    `Opened the pull request for #${issue} on ${quote(tip.name)}.`,
    note(issue, { branch }),
    ...(rootExists ? [] : makeRoot),
    ...(existing?.oid === saved.head ? [] : [push, { kind: 'verdict', commit: saved.head, passed } as const]),
    { kind: 'openPull', issue, branch, base: tip.name, risk, closes: [issue], below: pulls.at(-1)?.number },
    note(issue, { saved: undefined }),
  );
  // One that was cut off, or is to be reopened, may be about to take the same place.
  const contested = stack.cut.length > 0 || feature.traces.some(({ number }) => snapshot.ledger.items[number]?.closed);
  return contested ? { ...opening, lands: tip.name } : opening;
}

/** Takes built work through a rebase and a test run, where it needs them, to its pull request. */
function join(stack: Stack, trace: Trace): Move {
  const { snapshot, epic, feature, root, tip } = stack;
  const issue = trace.number;
  const { saved } = snapshot.ledger.items[issue] ?? {};
  const pushed = branchOf(snapshot, issue)?.oid;
  const replay = (head: string, from?: string): Move =>
    step(issue, `Rebased #${issue} onto ${quote(tip.name)}.`, note(issue, { epic: epic.number }), {
      kind: 'replay',
      issue,
      head,
      from,
      onto: tip.oid,
      on: tip.name,
      replaces: pushed,
    });
  // A branch that someone else pushed, or pushed to, wins over what we saved.
  if (!saved || (pushed && pushed !== saved.head && pushed !== saved.replaces)) return replay(pushed ?? '');
  // The root may move on at any time; the bottom pull request catches up when it is about to merge.
  // A sibling's work cannot wait until then, since the next Trace starts from this one.
  const followsSibling = feature.traces.some(({ number, state }) => state === 'done' || mergedInto(snapshot, number));
  const onRoot = tip === root && saved.on === root.name && !followsSibling;
  if (saved.base !== tip.oid && !onRoot) return replay(saved.head, saved.base);
  if (isProved(snapshot, saved.tree) || needsReview(snapshot, issue, saved.tree))
    return signFirst(snapshot, issue, saved) ?? publish(stack, trace, saved);
  return want(snapshot, { kind: 'verify', issue, epic: epic.number, base: saved.head, on: tip.name });
}

function whySkeletonHolds({ snapshot, feature }: Stack, issue: number): Wait | undefined {
  const skeleton = skeletonOf(feature)?.number ?? 0;
  const pull = openPullOf(snapshot, skeleton);
  if (!pull || (isProved(snapshot, pull.head.tree) && !whyNotGreen(snapshot, skeleton, pull, false))) return undefined;
  return waitFor('event', issue, `it starts when the Skeleton, #${skeleton}, is green`);
}

function advance(
  stack: Stack,
  { trace, awaited, aside }: Place,
  first: Place,
  gate: Wait | undefined,
): Move | undefined {
  const { snapshot, epic, tip } = stack;
  const issue = trace.number;
  const held = aside ?? whileWorking(snapshot, issue);
  if (held) return held;
  const flaw = flawOf(stack, issue);
  const built = snapshot.ledger.items[issue]?.saved ?? branchOf(snapshot, issue);
  if (awaited.length > 0)
    return gate ? undefined : waitFor('event', issue, `it follows ${issueList(awaited)} onto the stack`);
  if (built && !flaw) {
    return first.trace === trace
      ? join(stack, trace)
      : waitFor('event', issue, `it is built, and joins the stack after #${first.trace.number}`);
  }
  if (gate) return undefined;
  return (
    whySkeletonHolds(stack, issue) ??
    want(snapshot, { kind: flaw ? 'repair' : 'build', issue, epic: epic.number, base: tip.oid, on: tip.name })
  );
}

/** Builds a Feature's remaining Traces, unless `gate` holds it, and joins them to the stack one at a time. */
export function* grow(stack: Stack, gate: Wait | undefined): Generator<Move> {
  const queue = joinQueue(stack);
  const [first] = queue;
  if (!first) return;
  if (gate) yield gate;
  for (const place of queue) {
    yield* place.doubts;
    const move = place.doubts.length > 0 ? undefined : advance(stack, place, first, gate);
    if (move) yield move;
  }
}
