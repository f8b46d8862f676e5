import { type EpicProgress, epicProgress } from '../report/epic-progress.js';
import { tick } from '../tick/tick.js';
import type { World } from '../tick/world.js';

/** The open Epics that have been planned or approved, or else the one named, in any state. It writes nothing. */
export async function epicStatus(world: World, epic?: number): Promise<{ epics: EpicProgress[] }> {
  const { snapshot, waits } = await tick({ ...world, dryRun: true, say: () => undefined }, { reach: 'requests', epic });
  const asked = snapshot.epics.filter(({ number, state }) => (epic ? number === epic : state === 'open'));
  return { epics: asked.map((one) => epicProgress(snapshot, waits, one)) };
}
