import { askPerson, type Move, record, type Step, step, waitFor } from '../effects.js';
import type { Failure } from '../failure.js';
import type { Entry } from '../ledger/entries.js';
import { remembered } from '../remember.js';
import type { Snapshot } from '../snapshot.js';
import { digest } from '../text.js';
import { after, HOUR, SECOND } from '../time.js';

const BRIEF_TRIES = 3;

/** A step is known by its last write: those before it may already have been made. */
export const keyOf = remembered(({ effects }: Step): string =>
  digest(effects.findLast(({ kind }) => kind !== 'record') ?? effects),
);

/** Remembers a refusal, so that later ticks explain it instead of repeating it. */
export function refusalOf({ ledger, identity, now }: Snapshot, refused: Step, { kind, message, fix }: Failure): Entry {
  const key = keyOf(refused);
  const count = (ledger.refusals[key]?.count ?? 0) + 1;
  const brief = kind === 'changed' && count < BRIEF_TRIES;
  return {
    kind: 'refusal',
    key,
    set: { reason: message, fix, identity, count, brief, until: after(now, brief ? count * SECOND : HOUR) },
  };
}

/** A step that was lately refused becomes the wait that explains it. */
export function unlessRefused({ ledger, identity, now }: Snapshot, move: Move): Move {
  const refusal = move.is === 'step' ? ledger.refusals[keyOf(move)] : undefined;
  if (refusal?.identity !== identity || refusal.until <= now) return move;
  const reason = refusal.reason.replace(/\.$/, '');
  if (refusal.brief) return waitFor('soon', move.issue, reason);
  return askPerson(
    move.issue,
    reason,
    `${refusal.fix} Then comment \`/plate go\` on the Epic, or leave it for a run in an hour or more.`.trim(),
  );
}

/** Forgets the refusals of steps that are no longer wanted. */
export function* dropStaleRefusals({ ledger }: Snapshot, moves: readonly Move[]): Generator<Step> {
  const wanted = new Set(moves.flatMap((move) => (move.is === 'step' ? keyOf(move) : [])));
  const stale = Object.keys(ledger.refusals).filter((key) => !wanted.has(key));
  if (stale.length > 0) yield step(undefined, undefined, ...stale.map((key) => record({ kind: 'refusal', key })));
}
