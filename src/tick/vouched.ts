import { changedSinceApproval } from '../core/control/approval.js';
import type { Snapshot } from '../core/snapshot.js';
import { readEditors } from '../github/revisions.js';
import type { Reading } from './introspect.js';

/** The approved issues of outsiders whose every edit since was a writer's or the engine's. Usually none has changed, and nothing is read. */
export async function readVouched(
  { world, isOurs }: Reading,
  known: Pick<Snapshot, 'epics' | 'ledger'>,
): Promise<Set<number>> {
  const changed = changedSinceApproval(known);
  const histories = await readEditors(
    world.github,
    changed.map(({ issue }) => issue.number),
  );
  const vouched = new Set<number>();
  for (const [index, { issue, approval }] of changed.entries()) {
    // GitHub's times are whole seconds, so an edit in the approval's own second counts as later.
    const since = (histories[index] ?? []).filter(({ at }) => at.slice(0, 19) >= approval.at.slice(0, 19));
    const trusted = await Promise.all(since.map(({ by }) => isOurs(by)));
    if (trusted.length > 0 && trusted.every(Boolean)) vouched.add(issue.number);
  }
  return vouched;
}
