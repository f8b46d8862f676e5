import { type Effect, note, record, type Step, step } from '../effects.js';
import { type Hold, type Item, NO_USAGE } from '../ledger/ledger.js';
import { protectedAmong } from '../risk/protected.js';
import type { Snapshot } from '../snapshot.js';
import { list, quote } from '../text.js';
import type { Ending, Result } from './result.js';

const TREES_KEPT = 3;

/** What a result proves about a tree. Evidence for any other tree proves nothing. */
function verdict(item: Item | undefined, { evidence, problem }: Result, tree: string | undefined): Partial<Item> {
  if (!evidence || evidence.tree !== tree) {
    return { failed: { tree, reason: problem ? quote(problem, 300) : 'the agent changed nothing' } };
  }
  if (!evidence.passed) return { failed: { tree, reason: `the tests failed: ${quote(evidence.detail, 300)}` } };
  return { failed: undefined, passed: [...(item?.passed ?? []), evidence.tree].slice(-TREES_KEPT) };
}

function settleOne({ ledger, config }: Snapshot, hold: Hold, ending: Ending): Step {
  const { issue, kind } = hold;
  const settle = (usage: Result['usage'], attempt: boolean): Effect =>
    record({ kind: 'settle', hold, usage: usage ?? { tokens: hold.tokens, usd: hold.usd }, attempt });
  if (ending.kind === 'unstarted')
    return step(issue, `Freed the hold of #${issue}: its job never started.`, settle(NO_USAGE, false));
  const item = ledger.items[issue];
  if (ending.kind === 'lost') {
    const failed = { tree: item?.failed?.tree, reason: ending.reason };
    return step(
      issue,
      `Charged #${issue} its whole hold: ${ending.reason}.`,
      settle(null, true),
      note(issue, { failed }),
    );
  }
  const { result, change } = ending;
  const touched = protectedAmong(change?.paths ?? [], config.engine.protected_paths);
  if (touched.length > 0) {
    const reason = `its change touches protected paths (${list(touched.map((path) => quote(path)))})`;
    const handOver: Effect = { kind: 'handOver', issue, epic: item?.epic ?? 0, reason, patch: change?.patch };
    return step(issue, `Handed #${issue} to a person: ${reason}.`, handOver, settle(result.usage, true));
  }
  const found = verdict(item, result, kind === 'verify' ? result.evidence?.tree : (change?.tree ?? item?.failed?.tree));
  const save: Effect[] = change
    ? [{ kind: 'save', issue, at: hold.at, work: { tree: change.tree, base: hold.base, on: hold.on } }]
    : [];
  const charged = result.usage ? '' : ' Its agent is not metered, so it is charged its hold.';
  return step(
    issue,
    (found.failed ? `The ${kind} of #${issue} fell short: ${found.failed.reason}.` : `The tests pass on #${issue}.`) +
      charged,
    ...save,
    // A test run that reaches a verdict costs no attempt.
    settle(result.usage, kind !== 'verify' || !result.evidence),
    note(issue, found),
  );
}

/** Ends each hold whose work is over. This goes on while the engine is stopped, so that nothing paid for is lost. */
export function settleFinished(snapshot: Snapshot): Step[] {
  return Object.values(snapshot.ledger.holds).flatMap((hold) => {
    const ending = snapshot.endings.get(hold.id);
    return ending ? settleOne(snapshot, hold, ending) : [];
  });
}
