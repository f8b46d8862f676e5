import { randomUUID } from 'node:crypto';
import { isThrottled } from '../core/budget/pressure.js';
import { slotAfter } from '../core/cadence/cadence.js';
import { Failure } from '../core/failure.js';
import type { Procedure } from '../core/procedures/catalog.js';
import { recordOf } from '../core/procedures/record.js';
import { standingOf, whyStopped } from '../core/procedures/schedule.js';
import type { Tolerance } from '../core/risk/levels.js';
import { SECOND } from '../core/time.js';
import type { Inspection } from '../procedures/inspection.js';
import { prepare } from '../procedures/prepare.js';
import type { Listed, ProcedureList, ProcedureRun } from '../report/procedures.js';
import { waitSentence } from '../report/waits.js';
import { tick } from '../tick/tick.js';
import type { World as TickWorld } from '../tick/world.js';
import type { World } from './connect.js';
import { startWork } from './cycle.js';
import { inspect } from './inspect.js';

/** How often to look while another machine has the agent's work, or every runner is taken. */
const PAUSE = 15 * SECOND;
const KEPT = 'The request stays open, and the first run of the engine that can takes it up.';

async function listed(inspection: Inspection, procedure: Procedure): Promise<Listed> {
  const { id, description, source, enabled, cadence, steps } = procedure;
  const { last, next, due, running, unscheduled } = standingOf(inspection.snapshot, procedure);
  const { risk, calls, ruledOut } = await prepare(inspection, procedure);
  const broken = ruledOut?.result === 'broken' ? ruledOut.reason : undefined;
  const blocked = broken ?? whyStopped(inspection.snapshot, procedure) ?? ruledOut?.reason;
  // A cron line that no tick has seen yet has no slot in the ledger.
  const first = due || unscheduled ? undefined : slotAfter(cadence, inspection.snapshot.now);
  return {
    id,
    description,
    source,
    enabled,
    cadence: cadence.name,
    timezone: cadence.timezone,
    risk_level: risk,
    tools: steps.map(({ tool }) => tool),
    cannot_run: blocked ?? null,
    only_reports: (!blocked && calls.every(({ dry }) => dry) && calls[0]?.dry) || null,
    unscheduled: unscheduled ?? null,
    due: due && !blocked,
    running,
    last_run: last ? { at: last.at, result: last.result, reason: last.reason ?? null, tokens: last.tokens } : null,
    next_run: blocked ? null : (next ?? first ?? null),
  };
}

/** Every procedure, with its last and next runs and why it cannot run, and the files that cannot be used. */
export async function listProcedures(world: TickWorld): Promise<ProcedureList> {
  const inspection = await inspect(world);
  const { procedures = [], broken = [] } = inspection.snapshot.catalog ?? {};
  const list: Listed[] = [];
  for (const procedure of procedures) list.push(await listed(inspection, procedure));
  return { procedures: list, broken };
}

/**
 * Runs one procedure now, and its errands in this process. It starts no other work and merges nothing.
 * `signal` stops the agent; its spend is then settled, and the run ends as failed.
 */
export async function runProcedure(
  world: World,
  name: string,
  { signal, risk }: { signal: AbortSignal; risk?: Tolerance },
): Promise<ProcedureRun> {
  const asked = { id: name.trim().toLowerCase(), request: randomUUID().slice(0, 8) };
  const { id } = asked;
  // The report says how the run ended, so progress leaves that out.
  const own = {
    ...world,
    say: (sentence: string): void => {
      if (!sentence.includes(`procedure \`${id}\``)) world.say(sentence);
    },
  };
  const said = new Set<string>();
  for (let afresh = true; ; afresh = false) {
    const stop = signal.aborted;
    const { runs, orders, waits, snapshot } = await tick(own, {
      reach: 'requests',
      procedure: { ...asked, stop },
      risk,
      afresh,
    });
    const run = runs.find((one) => one.id === id);
    if (run) return { id, ok: run.result === 'applied' || run.result === 'dry-run', run, waits: [] };
    await Promise.all(orders.map(async (order) => (await startWork(world, order, signal)).finished));
    if (orders.length > 0) continue;
    const { current, last } = recordOf(snapshot.ledger, id);
    if (!current && !last) throw new Failure('changed', `The procedure \`${id}\` has just gone.`);
    if (!current) {
      const says = `Another run of the engine ended it as \`${last?.result ?? ''}\`. Its report is in the Discussion.`;
      return { id, ok: last?.result === 'applied' || last?.result === 'dry-run', run: null, waits: [says] };
    }
    const mine = waits.filter(({ what }) => what === `The procedure \`${id}\``);
    const why = mine.map(waitSentence);
    if (stop || world.dryRun) return { id, ok: false, run: null, waits: why };
    // A throttle lasts until the day or the month ends, which is too long to keep a terminal.
    if (mine.every(({ until, throttled }) => until === 'person' || (throttled && isThrottled(snapshot))))
      return { id, ok: false, run: null, waits: [...why, KEPT] };
    for (const sentence of why.filter((one) => !said.has(one))) {
      said.add(sentence);
      world.say(sentence);
    }
    await world.sleep(current.failed ? SECOND : PAUSE, signal);
  }
}
