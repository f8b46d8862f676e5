import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { explain, Failure } from '../core/failure.js';
import { NO_USAGE } from '../core/ledger/ledger.js';
import { oneLine } from '../core/text.js';
import { type Instant, MINUTE } from '../core/time.js';
import type { Order } from '../core/work/order.js';
import { BUNDLE_FILE, type Evidence, type Result, RESULT_FILE, TRANSCRIPT_FILE } from '../core/work/result.js';
import { carryOver, Recorder } from '../git/checkout.js';
import { treeOf } from '../git/commits.js';
import type { Mirror } from '../git/mirror.js';
import { inScratch } from '../git/scratch.js';
import { repairBrief } from '../report/brief.js';
import { lastWords, Workshop } from './workshop.js';

export interface Site {
  mirror: Mirror;
  /** Where the result goes. */
  folder: string;
  now: Instant;
  /** Stops the work early. What the agent has done so far is kept. */
  signal: AbortSignal;
}

/** Runs the tests in a checkout that the agent never touched, so that only what was committed counts. */
async function prove(shop: Workshop, source: string, commit: string, tree: string): Promise<Evidence> {
  const exit = await shop.test(await shop.checkOut(source, commit));
  return { tree, passed: exit.code === 0, detail: exit.code === 0 ? '' : lastWords(exit) };
}

/** Fills in `result` as it goes, so that a failure loses nothing that came before it. */
async function build(
  shop: Workshop,
  { hold, engine, brief, carry }: Order,
  { mirror, folder }: Site,
  result: Result,
): Promise<void> {
  const source = await mirror.open();
  const checkout = await shop.checkOut(source, hold.base, ...(carry ? [carry] : []));
  const conflicts = carry ? await carryOver(checkout, carry) : [];
  const recorder = await Recorder.open(source, join(shop.scratch, 'recorder'), checkout, hold.base);
  await recorder.capture();
  const prepared = carry && conflicts.length === 0 ? await shop.test(checkout) : await shop.setUp(checkout);
  if (!carry && prepared && prepared.code !== 0)
    throw new Failure('unavailable', `setup failed: ${lastWords(prepared)}`);
  await recorder.ignoreNewFiles();
  const found = conflicts.length > 0 ? { conflicts } : { output: prepared?.output ?? '' };

  result.usage = null;
  const variables = { PLATE_WORK: hold.kind, PLATE_ISSUE: String(hold.issue) };
  const problem = await shop
    .run(checkout, engine.agent?.command ?? 'false', variables, carry ? repairBrief(brief, found) : brief)
    .then(
      (exit) => (exit.code === 0 ? undefined : `the agent exited with ${String(exit.code)}: ${lastWords(exit)}`),
      explain,
    );

  const tree = await recorder.capture();
  const changed = tree !== (await treeOf(mirror, hold.base));
  const commit = changed ? await recorder.bundle(tree, join(folder, BUNDLE_FILE)) : undefined;
  if (commit) result.tree = tree;
  if (problem) throw new Failure('unavailable', problem);
  if (await recorder.unresolved(tree, conflicts)) throw new Failure('unavailable', 'the agent left conflict markers');
  if (commit) result.evidence = await prove(shop, recorder.folder, commit, tree);
}

/** Does one work item and leaves its result in the site's folder, whatever happens. It writes nothing to GitHub. */
export async function work(order: Order, site: Site): Promise<Result> {
  const { hold, engine, carry } = order;
  const { mirror, folder } = site;
  const result: Result = { format: 1, hold: hold.id, usage: NO_USAGE };
  const left = Math.min(engine.work_minutes * MINUTE, Date.parse(hold.deadline) - Date.parse(site.now));
  const limit = new AbortController();
  const timer = setTimeout(
    () => {
      limit.abort();
    },
    Math.max(0, left),
  );
  try {
    if (left <= 0) throw new Failure('unavailable', 'its deadline passed before it started');
    await mirror.fetch(hold.base, ...(carry ? [carry] : []));
    await inScratch(async (scratch) => {
      const shop = new Workshop(
        scratch,
        engine,
        join(folder, TRANSCRIPT_FILE),
        AbortSignal.any([site.signal, limit.signal]),
      );
      if (hold.kind !== 'verify') await build(shop, order, site, result);
      else result.evidence = await prove(shop, await mirror.open(), hold.base, await treeOf(mirror, hold.base));
    });
  } catch (error) {
    result.problem = oneLine(explain(error), 1000);
  } finally {
    clearTimeout(timer);
  }
  // A tick may look at any moment, and must find all of the file or none.
  await writeFile(join(folder, 'partial'), JSON.stringify(result));
  await rename(join(folder, 'partial'), join(folder, RESULT_FILE));
  return result;
}
