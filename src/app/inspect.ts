import type { Inspection } from '../procedures/inspection.js';
import { beginReading, inspectionOf, introspect } from '../tick/introspect.js';
import type { World } from '../tick/world.js';

/** Reads the repository as a tick would, for a report. It takes no lease and writes nothing. */
export async function inspect(world: World): Promise<Inspection> {
  const reading = await beginReading({ ...world, dryRun: true }, { owner: world.owner, reach: 'requests' });
  return inspectionOf(reading, await introspect(reading));
}
