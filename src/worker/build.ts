import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import { WHY_ENDED } from '../core/passes/passes.js';
import { suitesFor } from '../core/proof/suites.js';
import { MAX_MESSAGE } from '../core/work/advice.js';
import { NOTES_FILE, type Order } from '../core/work/order.js';
import { BUNDLE_FILE, type Result } from '../core/work/result.js';
import { gistOf } from '../core/work/verdict.js';
import { carryOver, carryWhole } from '../git/checkout.js';
import { fragmentFolders } from '../git/conventions.js';
import { git } from '../git/git.js';
import { readInstructions } from '../git/instructions.js';
import { Recorder } from '../git/recorder.js';
import { earlierWork, errandBrief, traceBrief } from '../report/brief.js';
import { fragmentTask } from '../report/conventions.js';
import { paragraphs } from '../report/fit.js';
import { repairTask } from '../report/repair.js';
import { Examiner, LEAK } from './examiner.js';
import { Fault } from './kit.js';
import { runPasses } from './passes.js';
import { checkBase } from './proof/prove.js';
import { reaimAhead } from './reaim.js';
import type { Session } from './session.js';
import { type Site, sourceOf } from './site.js';
import type { Workshop } from './workshop.js';

export type Findings = Pick<
  Result,
  'base' | 'tree' | 'evidence' | 'rebased' | 'followers' | 'blocked' | 'revealed' | 'reaim' | 'message'
>;

/** Bundles what the agent has left, however its passes ended, and returns what is wrong with it beyond its tests. */
async function handIn(
  recorder: Recorder,
  examiner: Examiner,
  folder: string,
  found: Findings,
): Promise<string | undefined> {
  const tree = await recorder.capture();
  if ((await recorder.changed(tree)).length === 0) return undefined;
  const objection = await examiner.objection(tree);
  if (objection === LEAK) return `${LEAK}, so it was thrown away`;
  await recorder.bundle(tree, join(folder, BUNDLE_FILE));
  found.tree = tree;
  found.evidence = examiner.evidence.get(tree);
  return objection;
}

/** Builds a Trace, or repairs it or a pull request. It fills in `found` as it goes, so that a failure loses nothing that came before it. */
export async function build(
  shop: Workshop,
  session: Session,
  order: Order,
  site: Site,
  found: Findings,
): Promise<void> {
  const { hold, engine, carry, repair } = order;
  const source = await sourceOf(order, site);
  const baseline = order.soundBase ? undefined : await checkBase(shop, { source, commit: hold.base, settings: engine });
  if (baseline && baseline.state !== 'none') found.base = shop.secrets.maskAll(baseline.evidence);
  if (found.base?.passed === false) return;

  const suites = suitesFor(engine);
  const checkout = await shop.checkOut(source, hold.base, ...(carry ? [carry] : []));
  if (carry && repair) await carryWhole(checkout, carry);
  const conflicts = carry && !repair ? await carryOver(checkout, carry) : (repair?.conflicts ?? []);
  const recorder = await Recorder.open(source, join(shop.scratch, 'recorder'), checkout, hold.base);
  await recorder.ignore(suites.flatMap(({ junit }) => (junit ? `/${junit.replace(/^\.?\//, '')}` : [])));
  const examiner = new Examiner(shop, order, recorder, conflicts, baseline);
  const start = await examiner.inspect();
  const setup = await shop.setUp(checkout);
  // Earlier work may have broken the setup, and a repository's first Trace may be what makes it work.
  if (setup && setup.code !== 0 && !carry && baseline?.state !== 'none')
    throw new Fault(
      `Setup failed on a base where it had passed: ${gistOf(setup.output)}`,
      'Check what `engine.setup` needs.',
    );
  await recorder.ignoreNewFiles();

  const tests = suites.map(({ test }) => test);
  const notes = repair?.notes && (await git(source, ['cat-file', 'blob', `${repair.notes}:${NOTES_FILE}`]));
  const brief = paragraphs(
    (hold.errand ? errandBrief : traceBrief)(order.brief, await readInstructions(source, order.policy), tests),
    repair
      ? repairTask(repair, notes, conflicts, start.failure?.text)
      : !hold.errand && fragmentTask(await fragmentFolders(source, hold.base), hold.issue),
    carry && !repair && earlierWork(conflicts, start.failure?.text),
  );
  const job = { checkout, brief, start, most: engine.max_passes, inspect: examiner.inspect.bind(examiner) };
  let objection: string | undefined;
  const { end, message, words, revealed } = await runPasses(session, job).finally(async () => {
    objection = await handIn(recorder, examiner, site.folder, found);
  });
  found.blocked = message.blocked;
  found.revealed = revealed;
  if (hold.errand) found.message = words.slice(-MAX_MESSAGE);
  if (end === 'blocked') return;
  // An agent that says there is more to do is believed, whatever the tests say.
  const problem = objection ?? (message.marker && end !== 'done' ? WHY_ENDED[end] : undefined);
  if (problem) throw new Failure('unavailable', problem);
  if (!found.tree && words.trim() && !hold.errand)
    throw new Failure('unavailable', `the agent changed nothing, and said: ${words.trim().slice(-300)}`);
  await reaimAhead(shop, session, order, checkout, found);
}
