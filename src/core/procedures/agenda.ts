import { askPerson, type Step, step, type Wait, waitFor } from '../effects.js';
import { Failure } from '../failure.js';
import type { Snapshot } from '../snapshot.js';
import { digest, quote } from '../text.js';
import { after, DAY } from '../time.js';
import { forgetErrands } from '../work/errand.js';
import type { Procedure } from './catalog.js';
import { type CurrentRun, errandsOf, isAgentBusy, noteProcedure, recordOf } from './record.js';
import { isDue, slotOver, whyStopped, whyUnscheduled } from './schedule.js';

const REQUESTS_KEPT = 4;
/** Longer than a quarter, so that a file that is deleted and put back does not run twice for a slot. */
const REMEMBERED = 100 * DAY;

export function beginRun({ ledger, now, run }: Snapshot, id: string): CurrentRun {
  const risk = run.epic || (run.procedure && run.procedure.id !== id) ? undefined : run.risk;
  return { key: digest([id, now, ledger.revision, run.procedure]).slice(0, 10), at: now, risk, opened: [] };
}

function findProcedure({ catalog }: Snapshot, id: string): Procedure {
  const { procedures = [], broken = [] } = catalog ?? {};
  const found = procedures.find((one) => one.id === id);
  if (found) return found;
  const problem = broken.find((one) => one.id === id)?.problem;
  if (problem) throw new Failure('input', problem);
  const known = procedures.map((one) => one.id).join(', ');
  throw new Failure('input', `There is no procedure ${quote(id, 70)}.`, `Allowed: ${known}.`);
}

/** Puts the procedure that this run was asked for in the ledger. A run of it that is under way serves the request. */
export function* takeRequest(snapshot: Snapshot): Generator<Step> {
  if (!snapshot.run.procedure) return;
  const { id, request } = snapshot.run.procedure;
  const { requests = [], current } = recordOf(snapshot.ledger, id);
  if (requests.includes(request)) return;
  const stopped = whyStopped(snapshot, findProcedure(snapshot, id));
  if (stopped) throw new Failure('input', `The procedure \`${id}\` cannot run: ${stopped}.`);
  const begun = beginRun(snapshot, id);
  yield step(
    undefined,
    undefined,
    noteProcedure(id, {
      requests: [...requests, request].slice(-REQUESTS_KEPT),
      current: { ...(current ?? begun), risk: begun.risk ?? current?.risk, asked: true, failed: undefined },
    }),
  );
}

/** The procedures to begin or go on with now. The run that has waited longest goes first, so a tight budget starves none. */
export function agenda(snapshot: Snapshot): Procedure[] {
  const { ledger, now, run } = snapshot;
  const ready = (snapshot.catalog?.procedures ?? []).filter((procedure) => {
    const { current } = recordOf(ledger, procedure.id);
    if (run.reach === 'requests' && run.procedure?.id !== procedure.id) return false;
    if (!current) return run.reach === 'admit' && isDue(snapshot, procedure);
    const held = (current.asked ? whyStopped : whyUnscheduled)(snapshot, procedure);
    return !held && !isAgentBusy(ledger, procedure.id) && (current.failed?.until ?? '') <= now;
  });
  const since = ({ id }: Procedure): number =>
    id === run.procedure?.id ? 0 : Date.parse(recordOf(ledger, id).current?.at ?? now);
  return ready.toSorted((a, b) => since(a) - since(b));
}

/** Notes when a new cron line was first seen, and lets go of procedures that were deleted or disabled. */
export function* tidyRecords(snapshot: Snapshot): Generator<Step> {
  const { catalog, ledger, now } = snapshot;
  for (const procedure of catalog?.procedures ?? []) {
    const { slot, current } = recordOf(ledger, procedure.id);
    if (slot ?? current ?? whyUnscheduled(snapshot, procedure) ?? isDue(snapshot, procedure)) continue;
    yield step(undefined, undefined, noteProcedure(procedure.id, { slot: slotOver(snapshot, procedure, now) }));
  }
  for (const [id, { current, last }] of Object.entries(ledger.procedures ?? {})) {
    const procedure = catalog?.procedures.find((one) => one.id === id);
    if (procedure?.enabled || catalog?.broken.some((one) => one.id === id) || isAgentBusy(ledger, id)) continue;
    if (current) {
      const errands = errandsOf(ledger, id, current).map(([key]) => key);
      yield step(undefined, undefined, noteProcedure(id, { current: undefined }), ...forgetErrands(errands));
    } else if (!procedure && (!last || after(last.at, REMEMBERED) < now))
      yield step(undefined, undefined, noteProcedure(id));
  }
}

/** What the ledger and the files show to be waiting. */
export function procedureWaits(snapshot: Snapshot): Wait[] {
  const { catalog, ledger } = snapshot;
  const mend = 'Correct it on the default branch.';
  const files = (catalog?.broken ?? []).map(({ id, problem }) => ({
    ...askPerson(undefined, problem.replace(mend, '').replace(/\.\s*$/, ''), mend),
    what: `The procedure ${quote(id, 70)}`,
  }));
  const runs = (catalog?.procedures ?? []).flatMap((procedure): Wait[] => {
    const { id } = procedure;
    const { current, last } = recordOf(ledger, id);
    const about = (wait: Wait): Wait[] => [{ ...wait, what: `The procedure \`${id}\`` }];
    if (isAgentBusy(ledger, id)) return about(waitFor('event', undefined, 'the agent is working on it'));
    if (current && whyStopped(snapshot, procedure)) return [];
    if (current?.waiting) return about({ is: 'wait', ...current.waiting });
    if (current?.failed)
      return about(
        waitFor(
          'event',
          undefined,
          `${current.failed.reason}; the first run after ${current.failed.until} tries again`,
        ),
      );
    if (current || !last?.reason || whyUnscheduled(snapshot, procedure)) return [];
    if (last.result === 'broken') return about(askPerson(undefined, last.reason, mend));
    const again = `Fix the cause, then run \`plate procedures run ${id}\` or leave it for its next slot.`;
    return last.result === 'failed' ? about(askPerson(undefined, `its last run failed: ${last.reason}`, again)) : [];
  });
  return [...files, ...runs];
}
