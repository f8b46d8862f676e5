import { isDrafted } from '../draft/record.js';
import { record, type Step, step } from '../effects.js';
import type { Approval } from '../ledger/ledger.js';
import { cycles } from '../preflight/dependencies.js';
import { unclaimedIn } from '../questions/drift.js';
import { remembered } from '../remember.js';
import { mayWrite, type Snapshot } from '../snapshot.js';
import type { Issue } from '../spec/issue.js';
import { refusalForSize } from '../spec/size.js';
import { type Epic, unitsOf } from '../spec/tree.js';
import { digest } from '../text.js';
import type { Instant } from '../time.js';

const textOf = remembered(({ title, body }: Issue): string => digest([title, body]));

/** Why an Epic cannot be approved, if it cannot. */
export function objection(epic: Epic, epics: readonly Epic[]): string | undefined {
  if (epic.state !== 'open') return `#${epic.number} is closed. Reopen it first.`;
  if (!epic.features.some(({ traces }) => traces.length > 0)) {
    const features = epic.lone ? '' : 'sub-issues labelled `feature`, and under those, ';
    return `#${epic.number} has nothing to build. Add ${features}sub-issues labelled \`trace\`.`;
  }
  const tooLarge = refusalForSize(epic);
  if (tooLarge) return tooLarge;
  const [cycle] = cycles(epic, epics);
  return cycle && `#${epic.number} cannot be approved. ${cycle.message} Remove one of those links.`;
}

function isOutside(snapshot: Snapshot, { number, author }: Issue): boolean {
  return !mayWrite(snapshot, author) && !snapshot.ledger.items[number]?.made && !isDrafted(snapshot.ledger, number);
}

/** A digest of each open issue whose author lacks write access. Only its author and writers can edit an issue. */
export function outsideText(snapshot: Snapshot, epic: Epic): Approval['outside'] {
  const outside = unitsOf(epic).filter((issue) => issue.state === 'open' && isOutside(snapshot, issue));
  return Object.fromEntries(outside.map((issue) => [issue.number, textOf(issue)]));
}

/** The version that a plan offers for its first approval. */
export function offer(snapshot: Snapshot, epic: Epic): Approval['outside'] | undefined {
  return snapshot.ledger.epics[epic.number]?.approval ? undefined : outsideText(snapshot, epic);
}

/** An approval covers outsiders' text only as it stood when it was offered, and when the approval was given. */
export function approve(snapshot: Snapshot, epic: Epic, by: string, at: Instant): Approval {
  const { offered } = snapshot.ledger.epics[epic.number] ?? {};
  const covered = unitsOf(epic).filter(
    (issue) =>
      isOutside(snapshot, issue) &&
      issue.editedAt <= at &&
      (offered?.[issue.number] ?? textOf(issue)) === textOf(issue),
  );
  const unclaimed = epic.features.flatMap(unclaimedIn).map(digest);
  return { by, at, outside: Object.fromEntries(covered.map((issue) => [issue.number, textOf(issue)])), unclaimed };
}

/** Whether an issue holds text that no writer wrote or approved. */
export function isUnapproved(snapshot: Snapshot, epic: Epic, issue: Issue): boolean {
  return (
    isOutside(snapshot, issue) && snapshot.ledger.epics[epic.number]?.approval?.outside[issue.number] !== textOf(issue)
  );
}

/** Outsiders' issues that were approved and have changed since, with the time of that approval. */
export function changedSinceApproval({
  epics,
  ledger,
}: Pick<Snapshot, 'epics' | 'ledger'>): { epic: number; issue: Issue; approval: Approval }[] {
  return epics.flatMap((epic) => {
    const approval = ledger.epics[epic.number]?.approval;
    const changed = unitsOf(epic).filter(
      (issue) => (approval?.outside[issue.number] ?? textOf(issue)) !== textOf(issue),
    );
    return approval ? changed.map((issue) => ({ epic: epic.number, issue, approval })) : [];
  });
}

/** Writers' edits, and the engine's own, keep an approval. */
export function keepApproval(snapshot: Snapshot): Step | undefined {
  const kept = changedSinceApproval(snapshot).find(({ issue }) => snapshot.vouched.has(issue.number));
  if (!kept) return undefined;
  const { epic, issue, approval } = kept;
  const outside = { ...approval.outside, [issue.number]: textOf(issue) };
  return step(
    issue.number,
    undefined,
    record({ kind: 'epic', issue: epic, set: { approval: { ...approval, outside } } }),
  );
}
