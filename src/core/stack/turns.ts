import { type Move, type Step, type Wait, waitFor } from '../effects.js';
import { remembered } from '../remember.js';
import { workHeldUp } from '../schedule/urgency.js';
import type { Snapshot } from '../snapshot.js';
import { quote } from '../text.js';
import { openPullOf } from './progress.js';
import type { OpenPull } from './pull.js';

export function waitForTurn(issue: number | undefined, ahead: OpenPull): Wait {
  return waitFor('event', issue, `pull request #${ahead.number} lands on ${quote(ahead.base)} first`);
}

function isRestack(move: Move): move is Step {
  return move.is === 'step' && move.lands !== undefined && move.effects.some(({ kind }) => kind === 'replay');
}

/**
 * Keeps restacks behind what the same decision is about to land on their base, which would waste them: a merge, or the
 * test run of a feature branch that has just been brought up to date and whose CI may not show yet. Of the rest, the
 * one that holds up the most work goes first.
 */
export function inTurn(snapshot: Snapshot, moves: readonly Move[]): Move[] {
  const testing = moves.flatMap((move) => {
    const pull = move.is === 'want' && move.kind === 'verify' ? openPullOf(snapshot, move.issue) : undefined;
    return pull?.branch.startsWith('feature/') && !pull.lacksBase ? pull : [];
  });
  const urgency = remembered(({ issue = 0 }: Step) => workHeldUp(snapshot, issue));
  const urgentFirst = moves.filter(isRestack).sort((a, b) => urgency(b) - urgency(a));
  const restacks = urgentFirst.map((move) => {
    const ahead = testing.find(({ base }) => base === move.lands);
    return ahead ? waitForTurn(move.issue, ahead) : move;
  });
  return [...moves.filter((move) => !isRestack(move)), ...restacks];
}
