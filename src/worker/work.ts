import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isAdvice } from '../core/work/advice.js';
import type { Order } from '../core/work/order.js';
import { type Result, RESULT_FILE } from '../core/work/result.js';
import { git } from '../git/git.js';
import { build, type Findings } from './build.js';
import { consult } from './consult.js';
import { testAhead } from './line.js';
import { prove, reprove } from './proof/prove.js';
import { runAgentShift, runShift } from './shift.js';
import { shiftOf, type Site, sourceOf } from './site.js';
import type { Workshop } from './workshop.js';

async function verify(shop: Workshop, order: Order, site: Site, found: Findings): Promise<void> {
  const { hold, engine, claims = { scenarios: [] }, since } = order;
  const source = await sourceOf(order, site);
  const claim = { source, commit: hold.base, settings: engine, ...claims };
  const base = since && (await git(source, ['merge-base', since, hold.base]));
  found.evidence = shop.secrets.maskAll(await (base ? prove(shop, { ...claim, base }) : reprove(shop, claim)));
  await testAhead(shop, order, site, found);
}

/** Does one work item and leaves its result in the site's folder, whatever happens. It writes nothing to GitHub. */
export async function work(order: Order, site: Site): Promise<Result> {
  const shift = shiftOf(order, site);
  const found: Findings = {};
  const { kind } = order.hold;
  const outcome = await (isAdvice(kind)
    ? consult(order, site)
    : kind === 'verify'
      ? runShift(shift, (shop) => verify(shop, order, site, found))
      : runAgentShift(shift, async (shop, session) => {
          await build(shop, session, order, site, found);
          await testAhead(shop, order, site, found);
        }));
  const result: Result = { format: 1, hold: order.hold.id, ...outcome, ...found };
  if (site.signal.aborted && result.problem) result.interrupted = true;
  // A tick may look at any moment, and must find all of the file or none.
  await writeFile(join(site.folder, 'partial'), JSON.stringify(result));
  await rename(join(site.folder, 'partial'), join(site.folder, RESULT_FILE));
  return result;
}
