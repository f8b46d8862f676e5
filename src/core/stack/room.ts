import { unlessRefused } from '../control/refusals.js';
import { type Move, waitFor } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import { count } from '../text.js';
import type { Stack } from './chain.js';
import { openPullOf } from './progress.js';

/** Holds back the steps that would open more pull requests than `engine.max_open_prs`. */
export function withinOpenLimit(snapshot: Snapshot, stacks: readonly Stack[], moves: readonly Move[]): Move[] {
  const limit = snapshot.config.engine.max_open_prs ?? Infinity;
  // Those cut off from their stack may be waiting for the very pull request that is to open.
  let open = stacks.flatMap(({ feature, pulls }) => [
    ...pulls,
    ...(openPullOf(snapshot, feature.number) ? [feature] : []),
  ]).length;
  return moves.map((move) => {
    const opens = move.is === 'step' && move.effects.some(({ kind }) => kind === 'openPull');
    if (!opens || unlessRefused(snapshot, move) !== move || ++open <= limit) return move;
    return waitFor(
      'event',
      move.issue,
      `${count(limit, 'pull request')} may be open at once (\`engine.max_open_prs\`)`,
    );
  });
}
