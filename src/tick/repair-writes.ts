import { inScope } from '../core/babysit/feedback.js';
import type { Write } from '../core/effects.js';
import type { Entry } from '../core/ledger/entries.js';
import type { Item, Repair } from '../core/ledger/item.js';
import type { Snapshot } from '../core/snapshot.js';
import { failedChecks } from '../core/stack/green.js';
import { withTried } from '../core/stack/trouble.js';
import { NOTES_FILE } from '../core/work/order.js';
import { commitFile, commitTree } from '../git/commits.js';
import { commitsOf } from '../git/history.js';
import { replay } from '../git/replay.js';
import { readCheckOutput, readReviews, type Review } from '../github/feedback.js';
import { checkNotes, reviewNotes } from '../report/repair.js';
import { keep, moveOf } from './git-writes.js';
import type { Reading } from './introspect.js';

type Beginning = Extract<Write, { kind: 'beginRepair' }>;

/** More would crowd the ledger. */
const CONFLICTS_KEPT = 40;

/** What the agent is told of a review or of red CI. Nothing, if no writer in scope has said anything. */
async function notesOn(
  { world, people }: Reading,
  snapshot: Snapshot,
  { pull, head, trouble }: Beginning,
): Promise<string | undefined> {
  if (trouble.cause === 'ci') {
    const failed = snapshot.open
      .filter(({ number }) => number === pull)
      .flatMap((open) => failedChecks(snapshot, open));
    return checkNotes(
      await readCheckOutput(
        world.github,
        head,
        failed.map(({ name }) => name),
      ),
    );
  }
  const reviews: Review[] = [];
  // GitHub counts any App with write access as a writer. We count only those that `.plate` names.
  for (const review of await readReviews(world.github, pull, trouble.keys))
    if (inScope(snapshot.config.autonomy.pr_review_scope, review.author) && (await people.mayWrite(review.author)))
      reviews.push(review);
  return reviews.length > 0 ? reviewNotes(reviews) : undefined;
}

/** People's commits are restacked with conflicts settled their way. The agent gets the markers, and its commit goes on top. */
async function beginOnConflict(
  { world: { mirror } }: Reading,
  snapshot: Snapshot,
  { issue, head, onto, trouble }: Beginning,
): Promise<Partial<Item>> {
  const move = await moveOf(mirror, snapshot, { issue, head, onto: onto.oid });
  const { oid: top } = await replay(mirror, { ...move, force: true });
  const { tree, conflicts } = await replay(mirror, move);
  const marked = await keep(mirror, issue, await commitTree(mirror, tree, top, 'Show the conflicts', snapshot.now));
  const place = { base: onto.oid, on: onto.name };
  return {
    repair: { ...trouble, ...place, head, top, conflicts: conflicts.slice(0, CONFLICTS_KEPT) },
    saved: { ...place, head: marked, tree, replaces: head, unfinished: true },
  };
}

async function opening(reading: Reading, snapshot: Snapshot, write: Beginning): Promise<Partial<Item>> {
  const { mirror } = reading.world;
  const { issue, head, onto, trouble, top = head } = write;
  if (trouble.cause === 'conflict') return beginOnConflict(reading, snapshot, write);
  await mirror.fetch(top, onto.oid);
  const repair: Repair = {
    ...trouble,
    head,
    top,
    base: await mirror.git(['merge-base', top, onto.oid]),
    on: onto.name,
  };
  if (trouble.cause === 'tests') return { repair, saved: undefined };
  const text = await notesOn(reading, snapshot, write);
  if (text === undefined) return { tried: withTried(snapshot, issue, trouble.keys) };
  const notes = await keep(
    mirror,
    issue,
    await commitFile(mirror, NOTES_FILE, text, 'Keep notes for a repair', snapshot.now),
  );
  return { repair: { ...repair, notes }, saved: undefined };
}

/** Fixes what a repair starts from and what it is told, so that no later edit can reach its agent. */
export async function beginRepair(reading: Reading, snapshot: Snapshot, write: Beginning): Promise<Entry> {
  return { kind: 'item', issue: write.issue, set: await opening(reading, snapshot, write) };
}

/** Puts a finished repair on its branch's new head. One that conflicts is dropped, and one that is already there is over. */
export async function moveRepair(
  { world: { mirror } }: Reading,
  snapshot: Snapshot,
  { issue, repair, saved, head, onto }: Extract<Write, { kind: 'moveRepair' }>,
): Promise<Entry> {
  const entry = (set: Partial<Item>): Entry => ({
    kind: 'item',
    issue,
    set: { repair: undefined, saved: undefined, ...set },
  });
  await mirror.fetch(saved.head, head, onto.oid);
  const picks = await commitsOf(mirror, saved.head, [repair.top]);
  const { oid, tree, conflicts } = await replay(mirror, { head: saved.head, onto: head, picks });
  if (conflicts.length > 0) return entry({});
  if (oid === head) return entry({ tried: withTried(snapshot, issue, repair.keys) });
  const place = { base: await mirror.git(['merge-base', head, onto.oid]), on: onto.name };
  return entry({
    repair: { ...repair, ...place, head, top: head, moved: true },
    saved: { ...place, head: await keep(mirror, issue, oid), tree, replaces: head },
  });
}
