import { MAX_MESSAGE } from '../core/work/advice.js';
import type { Order } from '../core/work/order.js';
import { reaimBriefFor } from '../report/advice.js';
import type { Findings } from './build.js';
import type { Session } from './session.js';
import type { Workshop } from './workshop.js';

/**
 * Has the agent weigh what proved work revealed, under the same hold. The work is already bundled, so whatever it
 * changes in `checkout` is thrown away. This only saves jobs: if it does not finish, the tick orders a re-aim as usual.
 */
export async function reaimAhead(
  shop: Workshop,
  session: Session,
  { hold, reaim }: Order,
  checkout: string,
  found: Findings,
): Promise<void> {
  const { evidence, revealed = [] } = found;
  if (!reaim || !evidence?.passed || revealed.length === 0) return;
  const { feature, plan, ...shown } = reaim;
  const brief = reaimBriefFor([[hold.issue, revealed]], plan);
  const message = await session.aside(checkout, brief, { kind: 'reaim', issue: feature }).catch(() => undefined);
  if (message !== undefined) found.reaim = { ...shown, message: shop.secrets.maskAll(message).slice(-MAX_MESSAGE) };
}
