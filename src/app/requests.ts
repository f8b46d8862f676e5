import { type PlanView, planView } from '../core/control/plan-view.js';
import { Failure } from '../core/failure.js';
import type { Run } from '../core/snapshot.js';
import { type Status, statusOf } from '../report/status.js';
import { beginReading, type Reading } from '../tick/introspect.js';
import { tick, type Ticked } from '../tick/tick.js';
import type { World } from '../tick/world.js';

export { tick, type Ticked };
export { wake } from '../tick/writer.js';

/** The inputs that any run may carry. */
export type Inputs = Pick<Run, 'risk' | 'riskTypedBy' | 'proceduresOnly' | 'epic' | 'procedure'>;

function quietly(world: World): World {
  return { ...world, say: () => undefined };
}

/** An Epic's plan. It is also posted on the Epic, unless this is a dry run. */
export async function plan(world: World, number: number): Promise<PlanView> {
  const { snapshot, waits } = await tick(quietly(world), { reach: 'requests', epic: number });
  const epic = snapshot.epics.find((one) => one.number === number);
  if (!epic) throw new Failure('changed', `Issue #${number} has just gone.`);
  return planView(snapshot, epic, waits);
}

/** Approves an Epic's plan in the name of the token's owner. It starts no work itself. */
export function go(world: World, epic: number, risk: Inputs['risk']): Promise<Ticked> {
  return tick(world, { reach: 'requests', epic, risk, approve: world.now() });
}

function dryly(world: World): World {
  return { ...quietly(world), dryRun: true };
}

/** Begins the reading of a status report, for a caller that wants to look at it too. */
export function beginStatus(world: World): Promise<Reading> {
  return beginReading(dryly(world), { owner: world.owner, reach: 'admit' });
}

/** Where things stand, and what the next tick would do. It writes nothing. */
export async function status(world: World, begun?: Reading): Promise<Status & { next: string[] }> {
  const { snapshot, waits, did, before } = await tick(dryly(world), { reach: 'admit' }, begun);
  const started = (issue: number | undefined): boolean =>
    Object.values(snapshot.ledger.holds).some((hold) => hold.issue === issue && !before.holds[hold.id]);
  return {
    ...statusOf(
      { ...snapshot, ledger: before },
      waits.filter(({ issue }) => !started(issue)),
    ),
    next: did,
  };
}
