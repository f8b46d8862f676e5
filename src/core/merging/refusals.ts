import { type Move, type Step, step } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import { digest } from '../text.js';
import { notePull } from './records.js';

const REFUSALS_KEPT = 3;
/** About 10 KB of the ledger. Refusals of further pull requests are in the dashboard and the log. */
const PULLS_KEPT = 200;

/** Marks a wait that only a person can end as the refusal to merge a pull request. */
export function refusing(pull: number, move: Move): Move {
  return move.is === 'wait' && move.until === 'person' ? { ...move, refuses: pull } : move;
}

/** Says each refusal on its pull request. The comment's marker keeps it to once; the ledger saves looking for it. */
export function* tellRefusals({ ledger }: Snapshot, moves: readonly Move[]): Generator<Step> {
  const known = new Set(Object.keys(ledger.pulls ?? {}).map(Number));
  for (const move of moves) {
    // What may be GitHub's lag is said only once an earlier run has waited it out.
    if (move.is !== 'wait' || !move.refuses || (move.doubtful && ledger.looks === 0)) continue;
    if (!known.has(move.refuses) && known.size >= PULLS_KEPT) continue;
    known.add(move.refuses);
    const { refuses: pull, reason, fix = '' } = move;
    const key = digest(reason).slice(0, 10);
    const told = ledger.pulls?.[pull]?.told ?? [];
    if (told.includes(key)) continue;
    const text = `This pull request does not merge unattended: ${reason}. ${fix}`.trim();
    yield step(
      move.issue,
      undefined,
      { kind: 'refuse', pull, key, text },
      notePull(pull, { told: [...told, key].slice(-REFUSALS_KEPT) }),
    );
  }
}
