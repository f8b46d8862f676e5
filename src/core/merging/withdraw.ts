import { type Effect, note, type Step, step } from '../effects.js';
import { whyTooRisky } from '../risk/pull-risk.js';
import { stopOf, toleranceFor } from '../risk/tolerance.js';
import { whyParked } from '../schedule/gates.js';
import type { Snapshot } from '../snapshot.js';
import { locate } from '../spec/tree.js';
import { issueOfBranch } from '../stack/branches.js';
import { labelsBehind } from '../stack/land.js';
import type { OpenPull } from '../stack/pull.js';
import { whyChangesAsked } from '../stack/reviews.js';
import type { Candidate } from './candidate.js';
import { isOffered, whyForbidden } from './judge.js';
import { notePull } from './records.js';

function whyEpicsMustLeave(snapshot: Snapshot, issue: number, pull: OpenPull): string | undefined {
  const place = locate(snapshot.epics, issue);
  if (!place) return undefined;
  const labels = labelsBehind({ snapshot, ...place }, place.trace ?? place.feature);
  const tolerance = toleranceFor(snapshot, snapshot.ledger.items[issue]?.epic ?? place.epic.number, issue);
  return (whyParked(snapshot, issue) ?? whyTooRisky(snapshot, issue, labels, pull, tolerance))?.reason;
}

function whyCandidateMustLeave(snapshot: Snapshot, candidate: Candidate): string | undefined {
  if (isOffered(snapshot, candidate)) return whyForbidden(snapshot, candidate)?.reason;
  return candidate.consent || candidate.pull.proposed ? 'the risk tolerance is `off`' : '`auto-merge` was removed';
}

/** Takes out of the merge queue what the engine put there and would not put there now. It does so while stopped, too. */
export function* withdraw(snapshot: Snapshot): Generator<Step> {
  const { ledger, open, merging } = snapshot;
  const all = [
    ...open.map((pull) => ({ pull, issue: issueOfBranch(pull.branch) ?? 0, candidate: undefined })),
    ...(merging?.candidates ?? []).map((candidate) => ({
      pull: candidate.pull,
      issue: candidate.pull.number,
      candidate,
    })),
  ];
  for (const { pull, issue, candidate } of all) {
    const item = ledger.items[issue];
    if (pull.queue !== 'entered' || ![ledger.pulls?.[pull.number]?.queued, item?.queued].includes(pull.head.oid))
      continue;
    const reason =
      (stopOf(snapshot) ?? whyChangesAsked(issue, pull))?.reason ??
      (candidate ? whyCandidateMustLeave(snapshot, candidate) : whyEpicsMustLeave(snapshot, issue, pull));
    if (!reason) continue;
    const forget: Effect[] = item ? [note(issue, { queued: undefined })] : [];
    yield step(
      issue,
      `Took pull request #${pull.number} out of the merge queue: ${reason}.`,
      { kind: 'dequeue', pull: pull.number },
      notePull(pull.number, { queued: undefined }),
      ...forget,
    );
  }
}
