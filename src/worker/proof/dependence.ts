import type { Mapping } from '../../core/proof/claims.js';
import type { ScenarioRow } from '../../core/proof/evidence.js';
import { declaredIn, type Lineage } from '../../core/proof/lineage.js';
import type { Declared } from '../../core/proof/source/declared.js';
import { outcomeWithout, withoutChange } from '../../core/proof/without.js';
import type { Runner } from './runner.js';

export interface Dependence {
  /** One for each mapping, or none where nothing was tried. */
  outcomes: ScenarioRow['without'][];
  /** Tests that failed by name, and so are known to run. */
  failed: Declared[];
}

/** Runs the claimed tests without the changes to `code`. */
export async function tryWithout(
  runner: Runner,
  lineage: Lineage,
  code: readonly string[],
  mappings: readonly Mapping[],
): Promise<Dependence> {
  const mapped = ({ ran, declared }: Mapping): boolean => ran.length + declared.length > 0;
  let found: Dependence = { outcomes: [], failed: [] };
  let tried = '';
  for (const stub of code.length > 0 && mappings.some(mapped) ? (['throws', 'returns'] as const) : []) {
    const files = withoutChange(lineage, code, stub);
    const texts = code.map((path) => files.get(path)?.text).join();
    if (stub === 'returns' && texts === tried) break;
    tried = texts;
    const run = await runner.run(files);
    const results = mappings.map((mapping) =>
      mapped(mapping) ? outcomeWithout(mapping, run, declaredIn(lineage.now)) : undefined,
    );
    found = {
      outcomes: results.map((result) => result?.outcome),
      failed: results.flatMap((result) => result?.failed ?? []),
    };
    if (!allPass(found)) break;
  }
  return found;
}

export function allPass({ outcomes }: Dependence): boolean {
  return outcomes.length > 0 && outcomes.every((outcome) => outcome === undefined || outcome === 'passes');
}
