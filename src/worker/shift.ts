import type { Engine } from '../core/config/config.js';
import { explain } from '../core/failure.js';
import { NO_USAGE } from '../core/ledger/ledger.js';
import { oneLine } from '../core/text.js';
import type { Result } from '../core/work/result.js';
import { inScratch } from '../git/scratch.js';
import { installConfinement, openConfinement } from './confinement/index.js';
import { Fault, hire, keyFor, type Kit, orFault } from './kit.js';
import { type Hold, startMeter } from './meter/meter.js';
import { Secrets } from './secrets.js';
import { type Assignment, Session } from './session.js';
import { Workshop } from './workshop.js';

/** One stretch of work that runs repository code, with all that bounds it. */
export interface Shift extends Assignment {
  engine: Engine;
  kit: Kit;
  /** The most that its agent may spend. */
  limit: Hold;
  milliseconds: number;
  /** Stops it early. What the agent has done so far is kept. */
  signal: AbortSignal;
  transcript: string;
}

export type Outcome = Pick<
  Result,
  'usage' | 'passes' | 'unpriced' | 'ranOut' | 'needs' | 'fault' | 'problem' | 'refusedHosts'
>;

let installing: Promise<void> | undefined;

function stopOf(error: unknown): Partial<Outcome> {
  if (!(error instanceof Fault)) return { problem: oneLine(explain(error), 1000) };
  return { fault: { reason: oneLine(error.message, 1000), fix: oneLine(error.fix, 1000) } };
}

async function inWorkshop(shift: Shift, outcome: Outcome, task: (shop: Workshop) => Promise<void>): Promise<void> {
  const { engine, kit, transcript } = shift;
  const secrets = new Secrets(kit, engine);
  const confinement = await orFault(async () => {
    if (kit.broken) throw kit.broken;
    if (engine.confine && kit.administers) await (installing ??= installConfinement());
    return openConfinement(engine);
  });
  const limit = new AbortController();
  const timer = setTimeout(() => {
    limit.abort();
  }, shift.milliseconds);
  const signal = AbortSignal.any([shift.signal, limit.signal]);
  try {
    await inScratch((scratch) => task(new Workshop(scratch, engine, secrets, confinement, transcript, signal)));
  } finally {
    clearTimeout(timer);
    const refused = confinement.refusedHosts().slice(0, 5);
    if (refused.length > 0) outcome.refusedHosts = refused.map((host) => oneLine(secrets.mask(host), 100));
    await confinement.close();
  }
}

async function caught(steps: (outcome: Outcome) => Promise<void>): Promise<Outcome> {
  const outcome: Outcome = { usage: NO_USAGE };
  const stop = await steps(outcome).then(() => ({}), stopOf);
  return { ...outcome, ...stop };
}

/** Runs a task in a confined workshop. It never throws: the outcome says what stopped it. */
export function runShift(shift: Shift, task: (shop: Workshop) => Promise<void>): Promise<Outcome> {
  return caught((outcome) => inWorkshop(shift, outcome, task));
}

/** The same with a metered agent, which is installed before any repository code runs. */
export function runAgentShift(
  shift: Shift,
  task: (shop: Workshop, session: Session) => Promise<void>,
): Promise<Outcome> {
  const { engine, kit, limit } = shift;
  return caught((outcome) =>
    inWorkshop(shift, outcome, async (shop) => {
      const agent = await orFault(() => hire(kit, engine));
      const options = { providerUrl: agent.providerUrl, prices: engine.prices, allow: engine.meter_allow };
      const meter = await orFault(() => startMeter({ ...options, key: keyFor(kit, engine), hold: limit }));
      const session = new Session(shop, agent, meter, shift);
      try {
        await task(shop, session);
      } finally {
        Object.assign(outcome, await session.close());
      }
    }),
  );
}
