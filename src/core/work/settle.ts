import { lessonsOf } from '../budget/lessons.js';
import { type Effect, note, record, type Step, step } from '../effects.js';
import { chargeOf, type Hold, NO_USAGE, type Usage } from '../ledger/ledger.js';
import { noteEarlyAim } from '../reaim/early.js';
import { settleReaim } from '../reaim/pending.js';
import { settleReview } from '../review/review.js';
import { protectedAmong } from '../risk/protected.js';
import type { Snapshot } from '../snapshot.js';
import { locate } from '../spec/tree.js';
import { list, quote } from '../text.js';
import { isAdvice } from './advice.js';
import { settleIteration } from './iteration.js';
import { extend } from './dossier.js';
import { noteFollowers } from './line.js';
import { noteObstacles } from './obstacles.js';
import type { Change, Ending, Result } from './result.js';
import { settleErrand } from './settle-errand.js';
import { verdict } from './verdict.js';

const FINDINGS_KEPT = 8;

function settle(hold: Hold, usage: Usage | null, attempt: boolean): Effect {
  return record({ kind: 'settle', hold, usage: chargeOf(hold, usage), attempt });
}

/** Keeps what a Trace's pull request will show. One that is already open has had its say. */
function file(snapshot: Snapshot, hold: Hold, { usage, passes = 0, evidence, rebased }: Result): Effect[] {
  const { id, issue, kind, at } = hold;
  const spent = passes > 0 || (kind !== 'verify' && !usage);
  if (snapshot.open.some(({ branch }) => branch === snapshot.ledger.items[issue]?.branch)) return [];
  const charges = spent ? { [id]: { kind, ...chargeOf(hold, usage), passes, metered: usage !== null } } : {};
  const add = extend({ charges, evidence }, { charges, evidence: evidence?.passed ? rebased : undefined });
  return spent || evidence ? [{ kind: 'file', issue, at, add }] : [];
}

/** The Feature keeps a copy, since a Trace is forgotten once it has merged. */
function noteRevealed({ epics, ledger }: Snapshot, issue: number, { revealed = [] }: Result): Effect[] {
  const at = locate(epics, issue);
  if (!at?.trace || revealed.length === 0) return [];
  const others = (ledger.items[at.feature.number]?.revealed ?? []).filter((line) => !line.startsWith(`#${issue}: `));
  const all = [...others, ...revealed.map((line) => `#${issue}: ${line}`)].slice(-FINDINGS_KEPT);
  return [note(issue, { revealed }), note(at.feature.number, { epic: at.epic.number, revealed: all })];
}

/** What becomes of a result, and whether it cost an attempt. */
function judge(snapshot: Snapshot, hold: Hold, result: Result, change?: Change): [string, boolean, ...Effect[]] {
  const { issue, kind } = hold;
  const { fault, base, blocked, evidence } = result;
  const item = snapshot.ledger.items[issue];
  const touched = protectedAmong(change?.paths ?? [], snapshot.config.engine.protected_paths);
  if (touched.length > 0) {
    const reason = `its change touches protected paths (${list(touched.map((path) => quote(path)))})`;
    const handOver: Effect = { kind: 'handOver', issue, epic: item?.epic ?? 0, reason, patch: change?.patch };
    return [`Handed #${issue} to a person: ${reason}.`, true, handOver];
  }
  const unfinished = !evidence || Boolean(fault ?? blocked ?? result.problem);
  const work = change && { tree: change.tree, base: hold.base, on: hold.on, ...(unfinished && { unfinished }) };
  const save: Effect[] = work ? [{ kind: 'save', issue, at: hold.at, work }] : [];
  if (fault) return [`The ${kind} of #${issue} could not go on: ${quote(fault.reason, 400)}`, false, ...save];
  if (result.interrupted)
    return [`The ${kind} of #${issue} was interrupted; the next run goes on with it.`, false, ...save];
  if (base?.passed === false) return [`Spent nothing on #${issue}: its base is already red.`, false];
  if (blocked) {
    return [`Parked #${issue}: its agent is blocked.`, false, ...save, note(issue, { blocked })];
  }
  if (hold.trimmed && result.ranOut && result.problem)
    return [`The ${kind} of #${issue} used the last of the day's budget, and goes on with more.`, false, ...save];
  const found = verdict(item, result, kind === 'verify' ? evidence?.tree : (change?.tree ?? item?.failed?.tree));
  const { failed } = found;
  const says = failed
    ? `The ${kind} of #${issue} ${failed.review ? 'needs a person' : 'fell short'}: ${failed.reason}.`
    : `The tests pass on #${issue}.`;
  // A test run that reaches a verdict costs no attempt.
  return [says, kind !== 'verify' || !evidence, ...save, note(issue, { ...found, blocked: undefined })];
}

/** A review or re-aim that does not finish gets one more try. After that the work goes on without it. */
function settleAdvice(snapshot: Snapshot, hold: Hold, result: Result): Step {
  const { issue, kind } = hold;
  const { message, fault, interrupted, usage } = result;
  const blameless = Boolean(fault ?? interrupted) || Boolean(hold.trimmed && result.ranOut && message === undefined);
  const missed = message === undefined && !snapshot.ledger.items[issue]?.missed;
  const why = quote(fault?.reason ?? result.problem ?? 'it left no result', 400);
  const [says, ...effects]: [string, ...Effect[]] =
    blameless || missed
      ? [`The ${kind} of #${issue} did not finish: ${why}.`]
      : (kind === 'review' ? settleReview : settleReaim)(snapshot, hold, message);
  const tried = blameless ? [] : [note(issue, { missed: missed || undefined })];
  return step(issue, says, ...effects, ...tried, ...noteObstacles(snapshot, hold, result), settle(hold, usage, false));
}

function settleOne(snapshot: Snapshot, hold: Hold, ending: Ending): Step {
  const { issue } = hold;
  if (ending.kind === 'unstarted')
    return step(issue, `Freed the hold of #${issue}: its job never started.`, settle(hold, NO_USAGE, false));
  if (isAdvice(hold.kind))
    return settleAdvice(
      snapshot,
      hold,
      ending.kind === 'result' ? ending.result : { format: 1, hold: hold.id, usage: null },
    );
  if (ending.kind === 'lost') {
    const failed = { tree: snapshot.ledger.items[issue]?.failed?.tree, reason: ending.reason };
    return step(
      issue,
      `Charged #${issue} its whole hold: ${ending.reason}.`,
      ...file(snapshot, hold, { format: 1, hold: hold.id, usage: null }),
      settle(hold, null, true),
      note(issue, { failed }),
    );
  }
  const { result, change } = ending;
  const [says, attempt, ...effects] = judge(snapshot, hold, result, change);
  const handedOver = effects.some(({ kind }) => kind === 'handOver');
  const flaky = [result.base, result.evidence].filter((evidence) => evidence?.flaky);
  const flakes = list([...new Set(flaky.flatMap((evidence) => evidence?.flakes ?? []))].map((name) => quote(name)));
  return step(
    issue,
    says +
      (flaky.length > 0 ? ` The suite is flaky: ${flakes || 'it'} failed once, then passed.` : '') +
      (result.unpriced
        ? ` ${quote(result.unpriced)} has no known price, so it is charged a high one; set \`engine.prices\`.`
        : '') +
      (result.usage ? '' : ' Its agent is not metered, so it is charged its hold.'),
    ...(handedOver ? [] : file(snapshot, hold, result)),
    ...effects,
    ...noteFollowers(snapshot, hold, result),
    ...noteRevealed(snapshot, issue, result),
    ...noteEarlyAim(snapshot, hold, handedOver ? { ...result, reaim: undefined } : result),
    ...noteObstacles(snapshot, hold, result),
    settle(hold, result.usage, attempt),
  );
}

/** Ends each hold whose work is over. This goes on while the engine is stopped, so that nothing paid for is lost. */
export function settleFinished(snapshot: Snapshot): Step[] {
  const revealing = new Set<number | undefined>();
  return Object.values(snapshot.ledger.holds).flatMap((hold) => {
    const ending = snapshot.endings.get(hold.id);
    if (!ending) return [];
    if (ending.kind === 'result' && ending.result.revealed?.length) {
      // Each rewrites its Feature's findings, so a second waits for the next decision, which sees the first's.
      const feature = locate(snapshot.epics, hold.issue)?.feature.number;
      if (feature && revealing.has(feature)) return [];
      revealing.add(feature);
    }
    const settleIt = hold.kind === 'iterate' ? settleIteration : hold.errand ? settleErrand : settleOne;
    const settled = settleIt(snapshot, hold, ending);
    // No write comes between these and the settlement, so they are committed together.
    return { ...settled, effects: [...settled.effects, ...lessonsOf(snapshot, hold, ending)] };
  });
}
