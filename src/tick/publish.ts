import { askPerson, type Wait } from '../core/effects.js';
import { Failure } from '../core/failure.js';
import type { Snapshot } from '../core/snapshot.js';
import { asSaved } from '../core/text.js';
import { createDiscussion, writeDiscussion } from '../github/discussions.js';
import { dashboard, DASHBOARD_TITLE } from '../report/dashboard.js';
import { findDiscussion } from '../store/ledger-discussion.js';
import type { Reading } from './introspect.js';
import type { Writer } from './writer.js';

/**
 * Brings the Discussion up to date with the ledger, and adds `history` to it.
 * The ref is the ledger, so a Discussion that cannot be written stops nothing; it comes back as a wait.
 */
export async function publish(
  { world: { github }, people, first }: Reading,
  writer: Writer,
  snapshot: Snapshot,
  waits: readonly Wait[],
  history?: string,
): Promise<Wait[]> {
  if (!snapshot.discussionsOn || !writer.ref.exists) return [];
  // A bot's first write adds it to the ledger, so what is written is rendered once the write has begun.
  const render = (): string => {
    const { identities } = writer.ref.ledger;
    return dashboard({ ...snapshot, ledger: { ...snapshot.ledger, identities } }, waits);
  };
  try {
    const found = await findDiscussion(first, people, snapshot.ledger.discussion);
    const category = snapshot.config.engine.discussion_category;
    const discussion =
      found ?? (await writer.write(() => createDiscussion(github, category, DASHBOARD_TITLE, render())))?.made;
    if (!discussion) return [];
    writer.ref.record({ kind: 'ledger', set: { discussion: discussion.number } });
    const newBody = (): string | undefined => {
      const body = found && render();
      return found && body === asSaved(found.body) ? undefined : body;
    };
    if (history ?? newBody())
      await writer.write(() => writeDiscussion(github, discussion, { body: newBody(), comment: history }));
    return [];
  } catch (error) {
    if (!(error instanceof Failure) || error.kind !== 'refused') throw error;
    const fix =
      'Give the token `discussions: write`, and check that it may post in `engine.discussion_category` and that the Discussion is not locked.';
    return [{ ...askPerson(undefined, error.message.replace(/\.$/, ''), fix), what: 'The dashboard' }];
  }
}
