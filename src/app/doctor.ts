import { Failure } from '../core/failure.js';
import { checkSetup } from '../procedures/checks/setup/index.js';
import type { Diagnosis } from '../report/doctor.js';
import type { World } from '../tick/world.js';
import { inspect } from './inspect.js';

/** What would stall a night's work. It writes nothing. Kinds in `ignored` are left out. */
export async function doctor(world: World, ignored: readonly string[] = []): Promise<Diagnosis> {
  // A repository that cannot be found is an error. From here on, bad input is the repository's own, and so a finding.
  await world.github.query('id');
  try {
    const { findings, unchecked } = await checkSetup(await inspect(world));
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
