import type { Costs } from '../core/costs/rollup.js';
import { readCosts } from '../procedures/costs.js';
import type { World } from '../tick/world.js';
import { inspect } from './inspect.js';

/** Spend by Epic and procedure, PLATE's USAGE REPORTs included. It writes nothing. */
export async function costs(world: World, { epicLabel }: { epicLabel?: string | null } = {}): Promise<Costs> {
  return (await readCosts(await inspect(world), { epicLabel: epicLabel ?? undefined })).costs;
}
