import { whyHalted } from '../core/budget/stops.js';
import type { Engine } from '../core/config/config.js';
import { Failure } from '../core/failure.js';
import { whyPaused } from '../core/risk/tolerance.js';
import type { Snapshot } from '../core/snapshot.js';
import { standingFault } from '../core/work/obstacles.js';
import { checkSetup } from '../procedures/checks/setup/index.js';
import type { Diagnosis, Note } from '../report/doctor.js';
import { keyFor } from '../worker/kit.js';
import type { World } from './connect.js';
import { inspect } from './inspect.js';

/** With no workflow, it is this machine that needs the key. */
function localKey({ kit }: World, engine: Engine): Note[] {
  if (typeof engine.agent !== 'string' || engine.provider_url || keyFor(kit, engine)) return [];
  const fix = `Set \`PLATE_MODEL_KEY\` to an API key for \`${engine.agent}\`.`;
  return [{ kind: 'missing-key', message: 'This machine has no model key.', fix }];
}

/** What the ledger holds against all work, however sound the setup is. */
function* stoppages(snapshot: Snapshot): Generator<Note> {
  const pause = whyPaused(snapshot.ledger) ?? whyHalted(snapshot);
  if (pause) yield { kind: 'paused', message: `No work starts: ${pause.reason}.`, fix: pause.fix ?? '' };
  const fault = standingFault(snapshot);
  if (fault)
    yield {
      kind: 'fault',
      message: `The last work met a fault: ${fault.reason}.`,
      fix: `${fault.fix} Then comment \`/plate resume\` on any issue.`.trim(),
    };
}

/** What would stall a night's work. It writes nothing. Kinds in `ignored` are left out. */
export async function doctor(world: World, ignored: readonly string[] = []): Promise<Diagnosis> {
  // A repository that cannot be found is an error. From here on, bad input is the repository's own, and so a finding.
  await world.github.query('id');
  try {
    const inspection = await inspect(world);
    const { findings, unchecked } = await checkSetup(inspection);
    if (findings.some(({ kind }) => kind === 'no-caller'))
      findings.push(...localKey(world, inspection.snapshot.config.engine));
    findings.push(...stoppages(inspection.snapshot));
    const heeded = ({ kind }: { kind: string }): boolean => !ignored.includes(kind);
    return { findings: findings.filter(heeded), unchecked: unchecked.filter(heeded) };
  } catch (error) {
    if (!(error instanceof Failure) || error.kind !== 'input') throw error;
    return {
      findings: [{ kind: 'broken-config', message: error.message, fix: error.fix }],
      unchecked: [
        { kind: 'all', message: 'The other checks rest on that.', fix: 'Run `plate doctor` again afterwards.' },
      ],
    };
  }
}
