import { dollarsBind, isMetered } from '../core/budget/budget.js';
import type { Step } from '../core/effects.js';
import type { Hold } from '../core/ledger/ledger.js';
import { movableAfter, shownOf } from '../core/reaim/early.js';
import { skeletonOf } from '../core/schedule/order.js';
import type { Snapshot } from '../core/snapshot.js';
import { locate, type Trace } from '../core/spec/tree.js';
import { openPullOf } from '../core/stack/progress.js';
import type { Errand } from '../core/work/errand.js';
import { claimsOf, lineOf } from '../core/work/line.js';
import { isSoundBase } from '../core/work/obstacles.js';
import type { Order } from '../core/work/order.js';
import { planPart, reaimBrief, reviewBrief } from '../report/advice.js';
import { buildBrief, featureBrief } from '../report/brief.js';

/** An order must fit in one environment variable, most of which a build's brief may take. */
const MOST_PLAN_BYTES = 16_000;

/**
 * What lets a build's job go on to the re-aim. An agent that is not metered is charged a hold for each. The Skeleton's
 * runs apart too, beside the CI that all other Traces wait for.
 */
export function reaimOf(snapshot: Snapshot, { issue }: Hold): Order['reaim'] {
  const at = locate(snapshot.epics, issue);
  if (!at || !isMetered(snapshot.config)) return undefined;
  const { epic, feature } = at;
  if (skeletonOf(feature)?.number === issue) return undefined;
  const movable = movableAfter(snapshot, epic, feature, issue);
  const plan = planPart(feature, movable);
  if (Buffer.byteLength(plan) > MOST_PLAN_BYTES) return undefined;
  return { ...shownOf(feature, movable), feature: feature.number, plan };
}

/** Where a Trace's change starts, if it has yet to be proved against that. A verified one is only tested again. */
function sinceOf(snapshot: Snapshot, { issue, base }: Hold, { labels }: Trace): string | undefined {
  if (labels.includes('verified')) return undefined;
  const { saved } = snapshot.ledger.items[issue] ?? {};
  return saved?.head === base ? saved.base : (openPullOf(snapshot, issue)?.fork?.oid ?? snapshot.target.oid);
}

function orderFor(snapshot: Snapshot, hold: Hold, errand: Errand | undefined): Order {
  const { epics, config, ledger, policy } = snapshot;
  const { epic, feature, trace } = locate(epics, hold.issue) ?? {};
  const order: Order = {
    hold,
    engine: config.engine,
    policy: policy.oid,
    dollarsBind: dollarsBind(config),
    brief: '',
  };
  if (errand) return { ...order, brief: errand.brief, soundBase: isSoundBase(snapshot, hold.base) };
  const root = epics.find(({ number }) => number === hold.issue);
  if (hold.kind === 'review' && root) return { ...order, brief: reviewBrief(root, hold) };
  if (hold.kind === 'reaim' && epic && feature) return { ...order, brief: reaimBrief(snapshot, epic, feature, hold) };
  const { repair, saved } = ledger.items[hold.issue] ?? {};
  if (epic && feature && repair && hold.kind === 'repair') {
    // Only a branch's head can be recorded as red, so an older base is not tested first.
    const isHead = [snapshot.target, ...snapshot.branches].some(({ oid }) => oid === hold.base);
    return {
      ...order,
      claims: trace && claimsOf(feature, trace),
      brief: trace ? buildBrief(epic, feature, trace, ledger) : featureBrief(epic, feature, ledger),
      soundBase: !isHead || isSoundBase(snapshot, hold.base),
      carry: saved?.head ?? repair.top,
      repair,
    };
  }
  if (!epic || !feature || !trace) return order;
  const claims = claimsOf(feature, trace);
  const line = lineOf(snapshot, hold);
  if (hold.kind === 'verify') return { ...order, claims, line, since: sinceOf(snapshot, hold, trace) };
  return {
    ...order,
    claims,
    line,
    reaim: reaimOf(snapshot, hold),
    brief: buildBrief(epic, feature, trace, ledger),
    soundBase: isSoundBase(snapshot, hold.base),
    carry: hold.kind === 'repair' ? ledger.items[hold.issue]?.saved?.head : undefined,
  };
}

/** An order for each hold that a step records, written from the very snapshot that admitted it. */
export function ordersOf(snapshot: Snapshot, { effects, errand }: Step): Order[] {
  return effects.flatMap((effect) =>
    effect.kind === 'record' && effect.entry.kind === 'hold' ? orderFor(snapshot, effect.entry.hold, errand) : [],
  );
}
