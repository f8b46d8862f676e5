import type { Approval } from '../ledger/ledger.js';
import { planOf } from '../schedule/plan.js';
import { mayWrite, type Snapshot } from '../snapshot.js';
import type { Issue } from '../spec/issue.js';
import { type Epic, unitsOf } from '../spec/tree.js';
import { digest } from '../text.js';
import type { Instant } from '../time.js';

function textOf({ title, body }: Issue): string {
  return digest([title, body]);
}

/** Why an Epic cannot be approved, if it cannot. */
export function objection(epic: Epic): string | undefined {
  if (epic.state !== 'open') return `#${epic.number} is closed. Reopen it first.`;
  if (!epic.features.some(({ traces }) => traces.length > 0)) {
    return `#${epic.number} has nothing to build. Add sub-issues labelled \`feature\`, and under those, sub-issues labelled \`trace\`.`;
  }
  const cycle = planOf(epic).findings.find(({ kind }) => kind === 'circular-dependency');
  return cycle && `#${epic.number} cannot be approved. ${cycle.message} Remove one of those links.`;
}

/** An approval covers outsiders' text only as it stood when the approval was given. */
export function approve(snapshot: Snapshot, epic: Epic, by: string, at: Instant): Approval {
  const outside = unitsOf(epic).filter((issue) => !mayWrite(snapshot, issue.author) && issue.editedAt <= at);
  return { by, at, outside: Object.fromEntries(outside.map((issue) => [issue.number, textOf(issue)])) };
}

/** Whether an issue holds text that no writer wrote or approved. Only its author and writers can edit an issue. */
export function isUnapproved(snapshot: Snapshot, epic: Epic, issue: Issue): boolean {
  return (
    !mayWrite(snapshot, issue.author) &&
    snapshot.ledger.epics[epic.number]?.approval?.outside[issue.number] !== textOf(issue)
  );
}
