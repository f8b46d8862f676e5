import { cycleRun } from '../core/budget/outcomes.js';
import { checkInputs } from '../core/control/intake.js';
import { keyOf } from '../core/control/refusals.js';
import { onlyRequests, withinSteps } from '../core/control/steps.js';
import { type Decision, decideNext } from '../core/decide.js';
import { type Step, type Wait, waitFor } from '../core/effects.js';
import { Failure } from '../core/failure.js';
import { type Ledger, total, type Usage } from '../core/ledger/ledger.js';
import { SHORT_REST } from '../core/ledger/pace.js';
import { isMarkerOnly } from '../core/merging/marker.js';
import type { RunReport } from '../core/procedures/ending.js';
import type { Run, Snapshot } from '../core/snapshot.js';
import { count } from '../core/text.js';
import { after, MINUTE, SECOND } from '../core/time.js';
import type { Order } from '../core/work/order.js';
import { LIST_LAG, Throttled } from '../github/client.js';
import { historyComment } from '../report/dashboard.js';
import { statusOf } from '../report/status.js';
import { LEASE } from '../store/ledger-ref.js';
import { switchesIn } from './candidates.js';
import { noticeRollback } from '../store/ledger-rollback.js';
import { beginReading, introspect, introspectAgain, type Reading } from './introspect.js';
import { markerTick } from './marker-tick.js';
import { ordersOf } from './orders.js';
import { Runner } from './procedures/runner.js';
import { publish } from './publish.js';
import type { World } from './world.js';
import { Writer } from './writer.js';

export interface Ticked {
  /** As the tick left it. */
  snapshot: Snapshot;
  /** The ledger as the tick found it. */
  before: Ledger;
  /** One sentence for each thing done. */
  did: string[];
  waits: Wait[];
  /** Work whose holds are recorded, and which the caller must now start. */
  orders: Order[];
  /** The procedures' runs that it ended. */
  runs: RunReport[];
  /** Whether another tick should follow soon, though no event may come. */
  again: boolean;
}

/** The pauses of a short wait, in seconds. After them it takes another run, and after `MAX_LOOKS` of those, the schedule. */
const POLLS = [0.25, 1, 2, 4, 8];
const MAX_LOOKS = 3;
/** The pauses before starting afresh: after a request was cut off, and while waiting out up to three leases. */
const RESTARTS = [LIST_LAG / SECOND, 15];
const TURNS = [0.25, 0.5, 1, 2, 4, ...Array<number>((3 * LEASE) / (10 * SECOND)).fill(10)];
/** How long in all a tick waits for GitHub's secondary rate limits to pass. */
const MOST_THROTTLED = 5 * MINUTE;
/** How often a tick waits out a short rest itself, and how long a run waits before it hands a longer one to the next. */
const MAX_RESTS = 5;
const LONG_REST = 5 * MINUTE;

/** A ledger lost without a trace looks like a first run, so every first run says this. */
const NEW_LEDGER = 'Started a new ledger: spend counts from zero, and no Epic is approved from before.';

function spentIn({ spend, earlier }: Ledger): Usage {
  return total([earlier, ...Object.values(spend)]);
}

/** Decides and executes until nothing is left to do, or the rest must wait some milliseconds for GitHub's limits. */
async function converge(
  reading: Reading,
  writer: Writer,
  did: string[],
  orders: Order[],
  runs: RunReport[],
): Promise<[Snapshot, Decision, rest: number]> {
  const { world } = reading;
  let snapshot = await introspect(reading);
  checkInputs(snapshot);
  const rollback = await noticeRollback(world.mirror, reading.first, reading.repository, snapshot.ledger);
  if (rollback) {
    writer.ref.record(rollback);
    snapshot = { ...snapshot, ledger: writer.ref.ledger };
  }
  const done = new Set<string>();
  let polls = 0;
  let rest = 0;
  const take = async (from: Snapshot, step: Step): Promise<boolean> => {
    if (!(await writer.take(from, step))) return false;
    done.add(keyOf(step));
    orders.push(...ordersOf(from, step));
    if (!step.says) return true;
    did.push(step.says);
    world.say(step.says);
    polls = 0;
    return true;
  };
  const procedures = new Runner(reading, writer, take, runs);
  snapshot = await procedures.begin(snapshot);
  const reached = (): Snapshot => (rest > 0 ? onlyRequests(snapshot) : withinSteps(snapshot, did.length));
  for (;;) {
    rest ||= writer.rest;
    const decision = decideNext(reached(), done);
    for (const step of decision.steps) {
      if ((await take(snapshot, step)) && step.says && did.length === snapshot.run.maxSteps) break;
      if (writer.rest > 0) break;
    }
    if (decision.steps.length === 0 && !(await procedures.next(reached()))) {
      const pause = POLLS[polls++];
      if (!decision.lookAgain || pause === undefined || world.dryRun)
        return [snapshot, procedures.addTo(snapshot, decision), decision.moreReady ? rest : 0];
      await world.sleep(pause * SECOND);
      writer.stale = true;
    }
    const { ledger } = writer.ref;
    snapshot = writer.stale ? await introspectAgain(reading, ledger) : { ...snapshot, ledger };
    writer.stale = false;
  }
}

/** A number is a short rest, after which the tick must start afresh. It is given only if it `mayRest`. */
async function tickOnce(
  world: World,
  run: Run,
  begun: Reading | undefined,
  did: string[],
  orders: Order[],
  runs: RunReport[],
  mayRest: boolean,
): Promise<Ticked | number> {
  const started = world.now();
  const reading = begun ?? (await beginReading(world, run));
  if (isMarkerOnly({ ...reading.once, merging: switchesIn(reading.repository) }))
    return markerTick(reading, did, POLLS);
  const writer = new Writer(reading);
  try {
    const [last, { waits, lookAgain, moreReady }, rest] = await converge(reading, writer, did, orders, runs);
    if (rest > 0 && rest <= SHORT_REST && mayRest && orders.length === 0) {
      await writer.finish();
      return rest;
    }
    if (rest > 0) {
      const end = after(world.now(), rest).slice(11, 16);
      waits.push(
        waitFor(
          'event',
          undefined,
          `GitHub limits how fast content may be created, so it rests until about ${end} UTC`,
        ),
      );
    }
    const looks = did.length > 0 ? 0 : last.ledger.looks;
    const looking = lookAgain && run.owner.host !== 'cli' && looks < MAX_LOOKS;
    writer.ref.record({ kind: 'ledger', set: { looks: looks + Number(looking) } });
    if (did.length > 0) writer.ref.record(cycleRun(run.owner, did, started, world.now()));
    writer.ref.jot({ kind: 'ledger', set: { outline: reading.specs.outline } });
    const snapshot = { ...last, ledger: writer.ref.ledger };
    const [before, now] = [spentIn(reading.once.ledger), spentIn(snapshot.ledger)];
    const spent = total([now, { tokens: -before.tokens, usd: -before.usd }]);
    const lines = reading.once.ledger.revision === 0 ? [NEW_LEDGER, ...did] : did;
    const history =
      did.length > 0 ? historyComment(lines, spent, statusOf(snapshot, []), started, world.now()) : undefined;
    const notices = await publish(writer.fenced, writer, snapshot, waits, history);
    await writer.finish();
    const held = orders.filter(({ hold }) => !world.dryRun && snapshot.ledger.holds[hold.id]);
    const handsOn = rest > 0 && run.owner.host !== 'cli';
    // No event will say that there is room again, and a run that came at once would find none.
    if (handsOn && held.length === 0) await world.sleep(Math.min(rest, LONG_REST));
    return {
      snapshot,
      before: reading.once.ledger,
      did,
      waits: [...waits, ...notices],
      orders: held,
      runs,
      again: !world.dryRun && (rest > 0 ? handsOn : looking || moreReady),
    };
  } catch (error) {
    // If this fails too, the lease ends with its owner or its time.
    await writer.finish().catch(() => undefined);
    throw error;
  }
}

/**
 * Reads GitHub, decides, executes and records. A tick may end after any write, so it simply starts afresh when another
 * has the ledger or a request is cut off. Otherwise one bad reply would leave an Epic until the next scheduled run.
 * `begun` is a reading for this same world and request, which saves the first try its own.
 */
export async function tick(world: World, request: Omit<Run, 'owner'>, begun?: Reading): Promise<Ticked> {
  const did: string[] = [];
  const orders: Order[] = [];
  const runs: RunReport[] = [];
  const pauses = { interrupted: [...RESTARTS], lease: [...TURNS] };
  const unused = [begun];
  let throttled = 0;
  for (let rests = 0; ;) {
    try {
      const ticked = await tickOnce(
        world,
        { ...request, owner: world.owner },
        unused.pop(),
        did,
        orders,
        runs,
        rests < MAX_RESTS,
      );
      if (typeof ticked !== 'number') return ticked;
      rests++;
      world.say(
        `Resting for ${count(Math.ceil(ticked / SECOND), 'second')}, to keep within GitHub's limit on creating content.`,
      );
      await world.sleep(ticked);
    } catch (error) {
      if (error instanceof Throttled && (throttled += error.pause) <= MOST_THROTTLED) {
        world.say(`GitHub asks us to slow down. Waiting ${error.pause / SECOND} seconds.`);
        await world.sleep(error.pause);
        continue;
      }
      if (!(error instanceof Failure) || (error.kind !== 'lease' && error.kind !== 'interrupted')) throw error;
      const pause = pauses[error.kind].shift();
      if (pause === undefined) throw error;
      if (error.kind === 'interrupted') world.say(`Starting the tick again: ${error.message}`);
      else if (pause === TURNS[0]) world.say('Waiting for another tick to finish.');
      await world.sleep(pause * SECOND);
    }
  }
}
