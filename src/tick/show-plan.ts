import type { PlanView } from '../core/control/plan-view.js';
import { Failure } from '../core/failure.js';
import type { Snapshot } from '../core/snapshot.js';
import { ensureComment } from '../github/comments.js';
import { doctorSection } from '../report/doctor.js';
import { planText } from '../report/plan.js';
import { inspectionOf, type Reading } from './introspect.js';

/** A read that GitHub refuses must not keep the plan back. */
function unlessFatal(error: unknown): string {
  if (!(error instanceof Failure) || error.kind !== 'refused') throw error;
  return `The setup is unchecked. ${error.message}`;
}

/**
 * Writes the plan comment, with the doctor's findings while the plan is on offer or first shown. They are no part of the
 * view, so they cost an idle tick nothing. Once work is under way, each wait speaks for itself.
 */
export async function showPlan(reading: Reading, snapshot: Snapshot, view: PlanView): Promise<void> {
  let findings = '';
  if (view.state === 'open' && (!view.approvedBy || !snapshot.ledger.epics[view.epic]?.shown)) {
    const { checkSetup } = await import('../procedures/checks/setup/index.js');
    findings = await checkSetup(inspectionOf(reading, snapshot)).then(doctorSection, unlessFatal);
  }
  const known = reading.written.find(({ issue, key }) => issue === view.epic && key === 'plan');
  await ensureComment(reading.world.github, reading.isOurs, view.epic, 'plan', planText(view, findings), known?.id);
}
