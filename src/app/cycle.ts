import { throttledSleep } from '../core/budget/pressure.js';
import { explain, Failure } from '../core/failure.js';
import { subjectOf } from '../core/ledger/ledger.js';
import type { Snapshot } from '../core/snapshot.js';
import { count, list } from '../core/text.js';
import { SECOND } from '../core/time.js';
import type { Order } from '../core/work/order.js';
import type { Result } from '../core/work/result.js';
import { waitSentence } from '../report/waits.js';
import { tick, type Ticked } from '../tick/tick.js';
import type { World } from './connect.js';
import type { Inputs } from './requests.js';

export interface Pace {
  /** Each is `.plate`'s where it is absent. */
  maxCycles?: number;
  sleepSeconds?: number;
  /** The limit where neither `maxCycles` nor `.plate` gives one. */
  usualCycles?: number;
  /** The most things that one cycle does. Work that has ended is settled all the same. */
  maxSteps?: number;
  /** Takes a phrase for what the run is waiting on, whenever that changes. */
  doing?: (phrase: string) => void;
  /** End once no approved Epic is open. */
  untilDone?: boolean;
  /** Stops the work, which is then saved and settled. */
  signal: AbortSignal;
}

/** Does one order here, and returns its result and the folder that holds it. */
export async function startWork(
  world: World,
  order: Order,
  signal: AbortSignal,
): Promise<{ folder: string; finished: Promise<Result> }> {
  // Most runs only tick, and need none of the worker.
  const { work } = await import('../worker/work.js');
  const folder = await world.folders.start(order.hold.id);
  return { folder, finished: work(order, { mirror: world.mirror, kit: world.kit, folder, now: world.now(), signal }) };
}

export function hasApprovedEpic({ epics, ledger }: Snapshot): boolean {
  return epics.some(({ state, number }) => state === 'open' && ledger.epics[number]?.approval);
}

/** Says each wait that someone might act on when it begins, not on every tick. */
export function sayWaits(world: World, { waits }: Ticked, earlier: Ticked | undefined, all: boolean): void {
  const known = new Set(earlier?.waits.map(waitSentence));
  for (const wait of waits)
    if ((all || wait.until === 'person') && !known.has(waitSentence(wait))) world.say(waitSentence(wait));
}

/**
 * Ticks, does the admitted work side by side, and ticks again as each item ends: one cycle.
 * What an item's ending admits belongs to the next cycle, and starts at once if there is to be one.
 */
export async function runCycles(world: World, inputs: Inputs, { signal, untilDone, ...pace }: Pace): Promise<Ticked> {
  if (!world.dryRun) await world.folders.prune();
  /** By hold id; each gives its cycle's number when it ends. */
  const running = new Map<string, Promise<{ id: string; cycle: number }>>();
  const did: string[] = [];
  const runs: Ticked['runs'] = [];
  let last: Ticked | undefined;
  let before: Ticked['before'] | undefined;
  let begun = 0;
  const taken = new Map<number, number>();
  for (let next = 1; ;) {
    const limit = (): number =>
      pace.maxCycles ?? last?.snapshot.config.autonomy.loop.max_cycles ?? pace.usualCycles ?? Infinity;
    const admits = next <= limit() && !signal.aborted;
    const earlier = last;
    const charged = Math.min(next, limit());
    const steps = taken.get(charged) ?? 0;
    pace.doing?.('Reading GitHub');
    try {
      last = await tick(world, {
        ...inputs,
        reach: admits ? 'admit' : 'deliver',
        maxSteps: pace.maxSteps && Math.max(0, pace.maxSteps - steps),
        afresh: !earlier && world.owner.host === 'cli',
      });
    } catch (error) {
      // One bad tick must not end a night's loop, or abandon work that is being paid for.
      const passing = error instanceof Failure && error.kind !== 'input' && admits;
      if (!earlier || (running.size === 0 && !passing)) throw error;
      world.say(explain(error));
      last = { ...earlier, did: [], runs: [], orders: [], again: false };
    }
    before ??= last.before;
    did.push(...last.did);
    runs.push(...last.runs);
    taken.set(charged, steps + last.did.length);
    sayWaits(world, last, earlier, false);
    const cycle = next;
    for (const order of last.orders) {
      const { finished } = await startWork(world, order, signal);
      running.set(
        order.hold.id,
        finished.then(() => ({ id: order.hold.id, cycle })),
      );
    }
    if (admits && (last.orders.length > 0 || running.size === 0)) begun = Math.max(begun, cycle);
    const done = untilDone && !hasApprovedEpic(last.snapshot);
    if (running.size === 0 && (begun >= limit() || signal.aborted || world.dryRun || done))
      return { ...last, before, did, runs };

    const cutShort = pace.maxSteps !== undefined && last.again && running.size === 0;
    const usual = pace.sleepSeconds ?? last.snapshot.config.autonomy.loop.default_sleep_seconds;
    const seconds = cutShort ? 0 : throttledSleep(last.snapshot, usual);
    const subjects = Object.values(last.snapshot.ledger.holds).flatMap((hold) =>
      running.has(hold.id) ? subjectOf(hold) : [],
    );
    pace.doing?.(subjects.length > 0 ? `Working on ${list(subjects)}` : `Looking again in ${count(seconds, 'second')}`);
    const woken = new AbortController();
    const sleep =
      running.size === 0
        ? world.sleep(seconds * SECOND, signal)
        : world.sleep(Math.max(1, seconds) * SECOND, woken.signal);
    const ended = await Promise.race([...running.values(), sleep]);
    woken.abort();
    if (!ended && signal.aborted && running.size === 0) return { ...last, before, did, runs };
    if (ended) running.delete(ended.id);
    next = (ended?.cycle ?? begun) + 1;
  }
}
