import { admit } from '../budget/admit.js';
import type { Move } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import { advance } from './advance.js';
import { draftsUnderWay } from './record.js';
import { draftOf } from './request.js';

/** All that a run which carries an idea does beyond handling requests: it settles what has ended, and drives its own draft. */
export function ownDraft(snapshot: Snapshot, settling: readonly Move[]): Move[] {
  const asked = snapshot.run.draft;
  if (!asked) return [];
  if (settling.some(({ is }) => is === 'step')) return [...settling];
  const own = draftsUnderWay(snapshot.ledger).filter(([, draft]) => draft === draftOf(snapshot, asked));
  const moves = own.map(([id, draft]) => advance(snapshot, id, draft));
  const wants = asked.stopping ? [] : moves.filter((move) => move.is === 'want');
  return [...moves, ...admit(snapshot, wants)];
}
