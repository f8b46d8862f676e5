import type { Usage, WorkKind } from '../ledger/ledger.js';
import type { Evidence } from '../proof/evidence.js';

export const DOSSIER_FILE = 'dossier.json';

/** One agent run, as it was charged. */
export interface Charge extends Usage {
  kind: WorkKind;
  passes: number;
  metered: boolean;
}

/** What a Trace's pull request shows. It is too large for the ledger, so it is kept beside the saved work. */
export interface Dossier {
  /** By hold id. */
  charges: Record<string, Charge>;
  evidence?: Evidence;
}

export function extend(earlier: Dossier | undefined, { charges, evidence }: Dossier): Dossier {
  const before = earlier?.evidence;
  // A rebased tree is only tested again, so what its first proof found beyond that still stands.
  const merged = evidence?.passed &&
    before?.passed && {
      ...evidence,
      scenarios: evidence.scenarios.map((row) => ({
        ...before.scenarios.find(({ scenario }) => scenario === row.scenario),
        ...row,
      })),
      flaky: evidence.flaky || before.flaky,
      flakes: [...new Set([...before.flakes, ...evidence.flakes])],
    };
  return { charges: { ...earlier?.charges, ...charges }, evidence: merged || (evidence ?? before) };
}
