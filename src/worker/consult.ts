import { MAX_MESSAGE } from '../core/work/advice.js';
import type { Order } from '../core/work/order.js';
import { type Outcome, runAgentShift } from './shift.js';
import { shiftOf, type Site, sourceOf } from './site.js';

/**
 * Runs the agent once, metered and confined, in a checkout of the hold's base, with the order's brief as it is.
 * No setup runs, and whatever the agent changes is thrown away. `message` is absent if it did not finish.
 */
export async function consult(order: Order, site: Site): Promise<Outcome & { message?: string }> {
  let message: string | undefined;
  const outcome = await runAgentShift(shiftOf(order, site), async (shop, session) => {
    const checkout = await shop.checkOut(await sourceOf(order, site), order.hold.base);
    message = shop.secrets.maskAll(await session.pass(checkout, order.brief)).slice(-MAX_MESSAGE);
  });
  return { ...outcome, message };
}
