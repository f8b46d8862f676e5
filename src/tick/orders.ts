import { dollarsBind } from '../core/budget/budget.js';
import type { Step } from '../core/effects.js';
import type { Hold } from '../core/ledger/ledger.js';
import type { Snapshot } from '../core/snapshot.js';
import { locate, type Trace } from '../core/spec/tree.js';
import { openPullOf } from '../core/stack/progress.js';
import type { Errand } from '../core/work/errand.js';
import { claimsOf, lineOf } from '../core/work/line.js';
import { isSoundBase } from '../core/work/obstacles.js';
import type { Order } from '../core/work/order.js';
import { reaimBrief, reviewBrief } from '../report/advice.js';
import { buildBrief, featureBrief } from '../report/brief.js';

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
