import { keyOf, refusalOf, unlessRefused } from '../core/control/refusals.js';
import { askPerson, type Move, type Step } from '../core/effects.js';
import { Failure } from '../core/failure.js';
import { apply } from '../core/ledger/entries.js';
import type { Ledger } from '../core/ledger/ledger.js';
import { MARKER_FILE } from '../core/merging/candidate.js';
import { offered } from '../core/merging/govern.js';
import { judge } from '../core/merging/judge.js';
import { TURN_ON } from '../core/risk/tolerance.js';
import type { Snapshot } from '../core/snapshot.js';
import { SECOND } from '../core/time.js';
import { mergePull } from '../github/merges.js';
import { introspect, introspectAgain, type Reading } from './introspect.js';
import type { Ticked } from './tick.js';
import type { World } from './world.js';
import { unlessDry } from './writer.js';

const ONLY_MERGES = 'the engine only merges pull requests labelled `auto-merge` and `risk:low`';

function movesOf(snapshot: Snapshot): Move[] {
  return offered(snapshot).map((candidate) => unlessRefused(snapshot, judge(snapshot, candidate)));
}

/** Makes a step's merge and nothing else of it. A refusal comes back in a ledger that lasts only for this tick. */
async function mergeOnly(world: World, snapshot: Snapshot, step: Step, did: string[]): Promise<Ledger> {
  try {
    for (const effect of step.effects)
      if (effect.kind === 'merge') await unlessDry(world, () => mergePull(world.github, effect, world.sleep));
  } catch (error) {
    if (!(error instanceof Failure) || (error.kind !== 'refused' && error.kind !== 'changed')) throw error;
    return apply(snapshot.ledger, refusalOf(snapshot, step, error));
  }
  if (step.says) {
    did.push(step.says);
    world.say(step.says);
  }
  return snapshot.ledger;
}

/**
 * The whole tick of a repository that has only PLATE's marker file: it merges, and writes nothing else.
 * It takes no lease, which would be a write. None is needed, since a merge names its head and can happen only once.
 */
export async function markerTick(reading: Reading, did: string[], polls: readonly number[]): Promise<Ticked> {
  const { world, once } = reading;
  const { reach, maxSteps = Infinity, procedure, draft, iterate } = once.run;
  if (procedure ?? draft ?? iterate)
    throw new Failure('input', `With only \`${MARKER_FILE}\`, ${ONLY_MERGES}.`, TURN_ON);
  const unheard =
    once.commands.length > 0 ? [askPerson(undefined, `${ONLY_MERGES}, and takes no commands`, TURN_ON)] : [];
  const done = new Set<string>();
  let snapshot = await introspect(reading);
  let pauses = [...polls];
  for (;;) {
    const moves = movesOf(snapshot);
    const next = moves.find((move): move is Step => move.is === 'step' && !done.has(keyOf(move)));
    let { ledger } = snapshot;
    const mayAct = reach !== 'requests' && did.length < maxSteps;
    if (next && mayAct) {
      ledger = await mergeOnly(world, snapshot, next, did);
      if (ledger === snapshot.ledger) done.add(keyOf(next));
      pauses = [...polls];
    } else {
      const waits = [...unheard, ...moves.filter((move) => move.is === 'wait')];
      const unsettled = waits.some(({ until, doubtful }) => doubtful ?? until === 'soon');
      const pause = mayAct && unsettled ? pauses.shift() : undefined;
      // With no ledger to count further runs in, it asks for one only when this one was cut short.
      const again = !mayAct && !world.dryRun && (unsettled || next !== undefined);
      if (pause === undefined) return { snapshot, before: once.ledger, did, waits, orders: [], runs: [], again };
      await world.sleep(pause * SECOND);
    }
    snapshot = await introspectAgain(reading, ledger);
  }
}
