import drift from '../../procedures/nightly-drift-detection.json' with { type: 'json' };
import infoAudit from '../../procedures/nightly-info-audit.json' with { type: 'json' };
import sweep from '../../procedures/contemplation-backlog-sweep.json' with { type: 'json' };
import readiness from '../../procedures/release-readiness-scan.json' with { type: 'json' };
import hygiene from '../../procedures/binary-hygiene-audit.json' with { type: 'json' };
import goalsRefresh from '../../procedures/goals-refresh.json' with { type: 'json' };
import costRollup from '../../procedures/cost-rollup.json' with { type: 'json' };
import feedbackIntegration from '../../procedures/feedback-integration.json' with { type: 'json' };
import staleBranchCleanup from '../../procedures/stale-branch-cleanup.json' with { type: 'json' };
import whatNext from '../../procedures/what-next.json' with { type: 'json' };
import type { ProcedureFile } from '../core/procedures/catalog.js';
import { type Catalog, readCatalog } from '../core/procedures/catalog.js';
import { remembered } from '../core/remember.js';

/** The files in `procedures/`, in the order in which they run. Importing them puts them in the bundle. */
export const BUILT_INS: readonly { id: string }[] = [
  drift,
  infoAudit,
  sweep,
  readiness,
  hygiene,
  goalsRefresh,
  feedbackIntegration,
  staleBranchCleanup,
  costRollup,
  // Last, so that it sees the night's findings.
  whatNext,
];

export const catalogOf = remembered((files: readonly ProcedureFile[]): Catalog => readCatalog(BUILT_INS, files));
