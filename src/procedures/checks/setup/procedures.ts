import type { Setup } from '../../../core/setup/setup.js';
import { bind } from '../../prepare.js';
import type { Verdict } from './verdict.js';

/** Procedures that do not parse, or that call what this engine lacks. */
export function* checkProcedures({ catalog }: Setup): Generator<Verdict> {
  const unbound = (catalog?.procedures ?? []).flatMap((procedure) => {
    const calls = procedure.enabled ? bind(procedure) : [];
    return typeof calls === 'string' ? `${calls}.` : [];
  });
  for (const message of [...(catalog?.broken ?? []).map(({ problem }) => problem), ...unbound])
    yield { kind: 'broken-procedure', message, fix: 'Correct the file, or delete it.' };
}
