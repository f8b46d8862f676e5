import type { Tool } from '../tool.js';
import { agent } from './agent.js';
import { binaryHygiene } from './binary-hygiene.js';
import { contemplation } from './contemplation.js';
import { babysit } from './babysit.js';
import { costs, updateCostsMd } from './costs.js';
import { drift } from './drift.js';
import { goalsRefresh } from './goals-refresh.js';
import { health } from './health.js';
import { informationAudit } from './information-audit.js';
import { planEpic } from './plan-epic.js';
import { releaseReadiness } from './release-readiness.js';
import { staleBranches } from './stale-branches.js';
import { whatNext } from './what-next.js';

/** Every tool that a step may call. */
export const TOOLS: readonly Tool[] = [
  // The user's own chores.
  agent,
  // Audits.
  binaryHygiene,
  contemplation,
  drift,
  goalsRefresh,
  health,
  informationAudit,
  releaseReadiness,
  // Upkeep.
  babysit,
  staleBranches,
  costs,
  updateCostsMd,
  // Planning.
  planEpic,
  whatNext,
];
