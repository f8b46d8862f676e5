import { dollarsBind } from '../core/budget/budget.js';
import type { Step } from '../core/effects.js';
import type { Hold } from '../core/ledger/ledger.js';
import type { Snapshot } from '../core/snapshot.js';
import { nameKey } from '../core/spec/scenarios.js';
import { type Feature, locate, type Trace } from '../core/spec/tree.js';
import { openPullOf } from '../core/stack/progress.js';
import { isSoundBase } from '../core/work/obstacles.js';
import type { Claims, Order } from '../core/work/order.js';
import { buildBrief } from '../report/brief.js';

function claimsOf(feature: Feature, { claims }: Trace): Claims {
  const own = new Set(claims.map(nameKey));
  const names = feature.scenarios.map(({ name }) => name);
  return { scenarios: claims, otherScenarios: names.filter((name) => !own.has(nameKey(name))) };
}

/** Where a Trace's change starts, if it has yet to be proved against that. A verified one is only tested again. */
function sinceOf(snapshot: Snapshot, { issue, base }: Hold, { labels }: Trace): string | undefined {
  if (labels.includes('verified')) return undefined;
  const { saved } = snapshot.ledger.items[issue] ?? {};
  return saved?.head === base ? saved.base : (openPullOf(snapshot, issue)?.fork?.oid ?? snapshot.target.oid);
}

function orderFor(snapshot: Snapshot, hold: Hold): Order {
  const { epics, config, ledger, target } = snapshot;
  const { epic, feature, trace } = locate(epics, hold.issue) ?? {};
  const order: Order = {
    hold,
    engine: config.engine,
    policy: target.oid,
    dollarsBind: dollarsBind(config),
    brief: '',
  };
  if (!epic || !feature || !trace) return order;
  const claims = claimsOf(feature, trace);
  if (hold.kind === 'verify') return { ...order, claims, since: sinceOf(snapshot, hold, trace) };
  return {
    ...order,
    claims,
    brief: buildBrief(epic, feature, trace, ledger),
    soundBase: isSoundBase(snapshot, hold.base),
    carry: hold.kind === 'repair' ? ledger.items[hold.issue]?.saved?.head : undefined,
  };
}

/** An order for each hold that a step records, written from the very snapshot that admitted it. */
export function ordersOf(snapshot: Snapshot, { effects }: Step): Order[] {
  return effects.flatMap((effect) =>
    effect.kind === 'record' && effect.entry.kind === 'hold' ? orderFor(snapshot, effect.entry.hold) : [],
  );
}
