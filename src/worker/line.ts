import { join } from 'node:path';
import type { Evidence } from '../core/proof/evidence.js';
import type { Claims, Line, Order } from '../core/work/order.js';
import { BUNDLE_FILE } from '../core/work/result.js';
import { savedCommit, topAfter, TrialStack } from '../git/trial-stack.js';
import type { Findings } from './build.js';
import { reprove } from './proof/prove.js';
import type { Site } from './site.js';
import type { Workshop } from './workshop.js';

async function testLine(shop: Workshop, order: Order, line: Line, site: Site, found: Findings): Promise<void> {
  const { hold, engine, claims = { scenarios: [], otherScenarios: [] } } = order;
  const { mirror } = site;
  const top = line.after === undefined ? hold.base : await topAfter(mirror, hold.base, line);
  if (!top) return;
  const trial = await TrialStack.open(await mirror.open(), join(shop.scratch, 'trial-stack'), top, hold.base);
  const test = async (claimed: Claims): Promise<Evidence> => {
    await shop.sweep();
    return shop.secrets.maskAll(await reprove(shop, { ...(await trial.top()), settings: engine, ...claimed }));
  };
  if (found.tree) await trial.addBundle(join(site.folder, BUNDLE_FILE));
  if (top !== hold.base) {
    const evidence = await test(claims);
    if (!evidence.passed) return;
    found.rebased = evidence;
  }
  for (const { issue, claims: claimed } of line.followers) {
    const head = await savedCommit(mirror, issue);
    if (!head) return;
    await trial.add(head);
    const evidence = await test(claimed);
    if (!evidence.passed) return;
    (found.followers ??= []).push({ issue, head, evidence });
  }
}

/**
 * Tests proved work as it will join: on the present top of the stack, and then with each sibling that waits behind it.
 * This only saves jobs. At a conflict, a failure or the time limit it stops, and the tick orders a test run as usual.
 */
export async function testAhead(shop: Workshop, order: Order, site: Site, found: Findings): Promise<void> {
  if (order.line && found.evidence?.passed && !found.blocked)
    await testLine(shop, order, order.line, site, found).catch(() => undefined);
}
