import { type Move, note, step } from '../effects.js';
import { riskLabels, riskOf } from '../risk/pull-risk.js';
import { carriesOthers } from './foreign.js';
import { heldRuns } from './green.js';
import { failureOf, isProved, needsReview } from './progress.js';
import { VERIFY_STATUS } from './pull.js';
import type { Landing } from './update.js';

/** Keeps what a pull request shows, and what the ledger knows of it, in step with its head. */
export function* upkeep({ snapshot, epic, issue, pull, labels }: Landing): Generator<Move> {
  const item = snapshot.ledger.items[issue];
  if (item?.branch !== pull.branch || (!item.repair && item.saved && item.saved.replaces !== pull.head.oid)) {
    yield step(issue, undefined, note(issue, { epic: epic, branch: pull.branch, saved: undefined }));
  }
  const risk = riskOf(snapshot, labels, pull);
  // A label outlasts the diff that earned it, so other Traces' commits, which a restack removes, earn none.
  const shows = riskLabels(pull, carriesOthers(snapshot, issue, pull) ? riskOf(snapshot, labels) : risk);
  const review = needsReview(snapshot, issue, pull.head.tree) && !pull.labels.includes('need:human-review');
  const [add, remove] = [[...shows.add, ...(review ? ['need:human-review'] : [])], shows.remove];
  if (add.length + remove.length > 0) yield step(issue, undefined, { kind: 'label', issue: pull.number, add, remove });
  const passed = isProved(snapshot, pull.head.tree);
  const shown = pull.ci?.checks.find(({ name }) => name === VERIFY_STATUS)?.state;
  if (pull.ci && (passed || failureOf(snapshot, issue, pull.head.tree)) && shown !== (passed ? 'passed' : 'failed')) {
    yield step(issue, undefined, { kind: 'verdict', commit: pull.head.oid, passed });
  }
  if (!snapshot.config.engine.approve_ci || !passed || !pull.paths || risk === 'critical') return;
  for (const { id } of heldRuns(pull))
    yield step(issue, `Approved held CI on pull request #${pull.number}.`, { kind: 'approveRun', run: id });
}
