import { admit } from '../../core/budget/admit.js';
import { counted } from '../../core/budget/outcomes.js';
import { step, type Wait, type Want } from '../../core/effects.js';
import { Failure } from '../../core/failure.js';
import { beginRun } from '../../core/procedures/agenda.js';
import type { Procedure } from '../../core/procedures/catalog.js';
import { endRun, neverBegan, reportOf, retry, type RunReport, type Verdict } from '../../core/procedures/ending.js';
import { type CurrentRun, noteProcedure, recordOf } from '../../core/procedures/record.js';
import { causeOf, perform, type Performed } from '../../procedures/perform.js';
import { prepare } from '../../procedures/prepare.js';
import { runComment, runSentence } from '../../report/procedure-run.js';
import { keepLog } from '../../store/run-logs.js';
import { Applier } from './apply.js';
import type { Desk } from './desk.js';

/** How far a tick got with a run. `ready` says that another tick could get further at once. */
export interface Advance {
  report?: RunReport;
  ready?: boolean;
}

const MEMO = 1100;

async function start(desk: Desk, id: string, run: CurrentRun, pending: readonly (Want | Wait)[]): Promise<Advance> {
  const wants = pending.filter((move) => move.is === 'want');
  const admits = desk.snapshot.run.reach === 'admit' || (desk.snapshot.run.reach === 'requests' && run.asked);
  const moves = [...pending.filter((move) => move.is === 'wait'), ...(admits ? admit(desk.snapshot, wants) : [])];
  for (const move of moves) if (move.is === 'step') await desk.take(move);
  const wait = moves.find((move) => move.is === 'wait');
  const waiting = wait && { until: wait.until, reason: wait.reason, fix: wait.fix, throttled: wait.throttled };
  await desk.do(noteProcedure(id, { current: { ...run, waiting } }));
  return { ready: !admits && wants.length > 0 };
}

async function applyAll(
  applier: Applier,
  steps: readonly Performed[],
  was: Record<string, string> = {},
): Promise<Omit<Verdict, 'risk' | 'lines'>> {
  const memos: Record<string, string> = {};
  for (const { outcome, dry, name } of steps) {
    const whole = await applier.apply(outcome, dry !== undefined);
    const memo = (whole ? outcome.memo?.slice(0, MEMO) : undefined) ?? was[name];
    if (memo !== undefined) memos[name] = memo;
  }
  const words = steps.flatMap(({ outcome }) => outcome.words ?? []);
  const failed = steps.find(({ outcome }) => outcome.failed)?.outcome.failed;
  if (failed) return { result: 'failed', reason: failed, words, memos };
  const dry = steps.every((one) => one.dry) ? steps[0]?.dry : undefined;
  return { result: dry ? 'dry-run' : 'applied', reason: dry, words, memos };
}

async function end(desk: Desk, procedure: Procedure, run: CurrentRun, verdict: Verdict): Promise<Advance> {
  const report = reportOf(desk.snapshot, procedure, run, verdict);
  const ran = !neverBegan(report);
  const text = runComment(report);
  const { folders, dryRun } = desk.reading.world;
  const kept =
    ran && report.log && !dryRun
      ? await keepLog(folders, `procedure-${report.id}-${run.key}`, report.log, text)
      : undefined;
  // The ref is the ledger, so a comment that is refused stops nothing. The dashboard's wait says why.
  if (ran && desk.snapshot.discussionsOn) await desk.do({ kind: 'logRun', key: run.key, text });
  if (ran)
    await desk.do(counted(desk.snapshot, report.result === 'failed' ? 'procedureFailures' : 'procedureRuns', run.key));
  const says = ran || run.asked ? runSentence(report) : undefined;
  await desk.take(step(undefined, says, ...endRun(desk.snapshot, procedure, run, report, verdict.memos)));
  return { report: { ...report, kept } };
}

/** Takes a procedure's run as far as it can go now. Whatever goes wrong in it stops no other. */
export async function advance(desk: Desk, procedure: Procedure): Promise<Advance> {
  const { id } = procedure;
  const { dryRun, say } = desk.reading.world;
  const { current, memos } = recordOf(desk.snapshot.ledger, id);
  const run = current ?? beginRun(desk.snapshot, id);
  await desk.do(noteProcedure(id, { current: run }));
  const latest = (): CurrentRun => recordOf(desk.snapshot.ledger, id).current ?? run;
  let verdict: Verdict = { result: 'failed', risk: procedure.risk_level, lines: [], words: [] };
  const { procedure: request } = desk.snapshot.run;
  if (request?.id === id && request.stop)
    return end(desk, procedure, run, { ...verdict, reason: 'it was interrupted' });
  try {
    const { risk, calls, ruledOut } = await prepare(desk.inspection, procedure);
    verdict = { ...verdict, risk, ...ruledOut };
    if (!ruledOut) {
      const made = dryRun ? calls.map((call) => ({ ...call, dry: 'this is a dry run' })) : calls;
      const performed = await perform({ ...desk.inspection, filed: desk.filed }, procedure, run, made);
      if ('pending' in performed) return await start(desk, id, run, performed.pending);
      const applier = new Applier(desk, id, run, risk);
      verdict.lines = applier.lines;
      verdict = { ...verdict, ...(await applyAll(applier, performed.steps, memos)) };
      if (applier.refusals[0]) throw new Failure('refused', applier.refusals[0]);
    }
  } catch (error) {
    if (error instanceof Failure && error.kind === 'lease') throw error;
    await desk.forgetFindings();
    const reason = causeOf(error);
    const brief = error instanceof Failure && error.kind === 'interrupted';
    const again = dryRun ? undefined : retry(desk.snapshot, id, latest(), reason, brief);
    if (again) {
      say(`The procedure \`${id}\` will be tried again: ${reason}.`);
      await desk.do(again);
      return { ready: brief };
    }
    verdict = { ...verdict, result: 'failed', reason };
  }
  return end(desk, procedure, latest(), verdict);
}
