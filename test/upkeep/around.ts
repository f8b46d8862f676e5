import { emptyLedger } from '../../src/core/ledger/ledger.js';
import type { Surroundings } from '../../src/core/upkeep/shared-branches.js';

/** A repository whose target is not its default branch, with one Trace under way. */
export const around: Surroundings = {
  policy: { name: 'main', oid: '', tree: '' },
  target: { name: 'integration', oid: '', tree: '' },
  epics: [],
  ledger: { ...emptyLedger(), items: { 10: { epic: 1, attempts: 0, tokens: 0, branch: 'trace/10-cart' } } },
};
