import { type Move, note, step } from '../effects.js';
import { exceeds, RISKS } from '../risk/levels.js';
import { riskOf } from '../risk/pull-risk.js';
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
  const remove = RISKS.filter((lower) => exceeds(risk, lower))
    .map((lower) => `risk:${lower}`)
    .filter((label) => pull.labels.includes(label));
  const review = needsReview(snapshot, issue, pull.head.tree) ? ['need:human-review'] : [];
  const add = [`risk:${risk}`, ...review].filter((label) => !pull.labels.includes(label));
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
