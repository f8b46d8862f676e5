import { type Move, type Step, step } from '../effects.js';
import { reaim } from '../reaim/reaim.js';
import { reviewSpec } from '../review/review.js';
import { stopOf } from '../risk/tolerance.js';
import { blockersOf } from '../schedule/blockers.js';
import { hasStarted, whyEpicWaits, whyFeatureWaits, whyParked, whyUnapproved } from '../schedule/gates.js';
import { coveringEpic, featuresBuiltBy } from '../schedule/roots.js';
import { workBehind } from '../schedule/urgency.js';
import type { Snapshot } from '../snapshot.js';
import type { Feature, Trace } from '../spec/tree.js';
import { placeOf, type Stack, stackOf } from './chain.js';
import { closeAboveLoneFeatures, closeArrived, closeParent, deliverFeature, tickFinished, tidy } from './finish.js';
import { grow } from './join.js';
import { land } from './land.js';
import { link } from './link.js';
import { failureOf, isProved, openPullOf } from './progress.js';
import { withinOpenLimit } from './room.js';
import { inTurn } from './turns.js';

/** `implemented` says that an agent's work exists; `verified`, that the engine saw its tests pass. */
function* lifecycleLabels({ snapshot }: Stack, { number, labels, state }: Trace): Generator<Step> {
  const tree = openPullOf(snapshot, number)?.head.tree ?? snapshot.ledger.items[number]?.saved?.tree;
  if (!tree || state !== 'open') return;
  const proved = isProved(snapshot, tree);
  const add = ['implemented', ...(proved ? ['verified'] : [])].filter((label) => !labels.includes(label));
  const remove = !proved && failureOf(snapshot, number, tree) && labels.includes('verified') ? ['verified'] : [];
  if (add.length + remove.length > 0) yield step(number, undefined, { kind: 'label', issue: number, add, remove });
}

function* advance(stack: Stack, busy: readonly Feature[]): Generator<Move> {
  const { snapshot, epic, feature } = stack;
  const fault = whyParked(snapshot, feature.number) ?? whyUnapproved(snapshot, epic, feature) ?? stack.fault;
  if (fault) {
    yield fault;
    return;
  }
  for (const trace of feature.traces) yield* lifecycleLabels(stack, trace);
  const { moves, gate } = reaim(stack);
  yield* moves;
  yield* closeArrived(stack);
  yield* link(stack);
  // Joins go before merges: a merge would take away the branch that the next Trace is about to stand on.
  yield* grow(stack, whyFeatureWaits(stack, busy) ?? gate);
  for (const trace of feature.traces) {
    const pull = openPullOf(snapshot, trace.number);
    if (pull) yield* land(stack, trace, pull, placeOf(stack, pull));
  }
  yield* deliverFeature(stack);
}

function* moveOn(snapshot: Snapshot): Generator<Move> {
  const stacks: Stack[] = [];
  for (const epic of snapshot.epics.filter((one) => one.state === 'open' && !coveringEpic(snapshot, one))) {
    yield* reviewSpec(snapshot, epic);
    const wait = whyEpicWaits(snapshot, epic);
    if (wait) yield wait;
    else yield* closeParent(epic, epic.features);
    const features = wait ? [] : featuresBuiltBy(snapshot, epic);
    stacks.push(...features.map((feature) => stackOf(snapshot, epic, feature)));
  }
  // The first in this order takes shared files, a free runner and the next turn at the target.
  const behind = ({ feature }: Stack): number => workBehind(snapshot.epics).get(feature.number) ?? 0;
  stacks.sort((a, b) => behind(b) - behind(a));
  // A Feature that is itself blocked claims no files, or it and its blocker could wait for each other.
  const busy = stacks
    .filter(({ epic, feature }) => hasStarted(snapshot, feature) && blockersOf(epic, feature).length === 0)
    .map(({ feature }) => feature);
  const all = stacks.flatMap((stack) => {
    const moves = [...advance(stack, busy)];
    if (moves.some(({ is }) => is === 'want') && !busy.includes(stack.feature)) busy.push(stack.feature);
    return moves;
  });
  yield* withinOpenLimit(snapshot, stacks, inTurn(snapshot, all));
  yield* tickFinished(snapshot);
  yield* closeAboveLoneFeatures(snapshot);
  yield* tidy(snapshot);
}

/** Every move that takes approved Epics towards the target. While the engine is stopped, questions can still be answered. */
export function deliver(snapshot: Snapshot): Move[] {
  const stop = stopOf(snapshot);
  const moves = [...moveOn(snapshot)];
  return stop ? [stop, ...moves.filter(({ is }) => is === 'doubt')] : moves;
}
