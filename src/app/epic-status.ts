import { Failure } from '../core/failure.js';
import { type EpicProgress, epicProgress } from '../report/epic-progress.js';
import { tick } from '../tick/tick.js';
import type { World } from '../tick/world.js';

/** The Epics that have been planned or approved, or else the one named, whether it has or not. It writes nothing. */
export async function epicStatus(world: World, epic?: number): Promise<{ epics: EpicProgress[] }> {
  const { snapshot, waits } = await tick({ ...world, dryRun: true, say: () => undefined }, { reach: 'requests', epic });
  const epics = epicProgress(snapshot, waits).filter(({ number }) => (epic ?? number) === number);
  if (epic && epics.length === 0) throw new Failure('input', `#${epic} is closed.`, 'Name an open Epic.');
  return { epics };
}
