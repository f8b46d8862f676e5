import type { Step } from '../core/effects.js';
import type { Snapshot } from '../core/snapshot.js';
import { locate } from '../core/spec/tree.js';
import type { Order } from '../core/work/order.js';
import { buildBrief } from '../report/brief.js';

/** An order for each hold that a step records, written from the very snapshot that admitted it. */
export function ordersOf({ epics, config: { engine }, ledger }: Snapshot, { effects }: Step): Order[] {
  return effects.flatMap((effect) => {
    if (effect.kind !== 'record' || effect.entry.kind !== 'hold') return [];
    const { hold } = effect.entry;
    const at = locate(epics, hold.issue);
    const brief =
      at?.trace && hold.kind !== 'verify' ? buildBrief(at.epic, at.feature, at.trace, engine.test ?? '') : '';
    return { hold, engine, brief, carry: hold.kind === 'repair' ? ledger.items[hold.issue]?.saved?.head : undefined };
  });
}
