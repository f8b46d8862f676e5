import { unlessRefused } from '../control/refusals.js';
import { type Move, type Step, step } from '../effects.js';
import { riskLabels, riskOf } from '../risk/pull-risk.js';
import { stopOf } from '../risk/tolerance.js';
import type { Snapshot } from '../snapshot.js';
import { quote } from '../text.js';
import { type Candidate, owedLabels } from './candidate.js';
import { isOffered, isOwn, judge } from './judge.js';
import { notePull } from './records.js';
import { refusing, tellRefusals } from './refusals.js';
import { withdraw } from './withdraw.js';

/** The candidates that something asks to merge, unless the engine is stopped. */
export function offered(snapshot: Snapshot): Candidate[] {
  return stopOf(snapshot) ? [] : (snapshot.merging?.candidates ?? []).filter((one) => isOffered(snapshot, one));
}

function* keepOwn(snapshot: Snapshot, { pull }: Candidate): Generator<Step> {
  const { number } = pull;
  if (!snapshot.ledger.pulls?.[number]?.own) yield step(number, undefined, notePull(number, { own: true }));
  const { add, remove } = riskLabels(pull, riskOf(snapshot, owedLabels(pull), pull));
  if (add.length + remove.length > 0) yield step(number, undefined, { kind: 'label', issue: number, add, remove });
}

/** Deletes the merged branches of procedures, then forgets the pull requests that have ended. */
function* tidy(snapshot: Snapshot): Generator<Step> {
  const { ledger, bases, merging } = snapshot;
  for (const pull of Object.keys(ledger.pulls ?? {}).map(Number)) {
    if (bases.some(({ number }) => number === pull)) continue;
    const spent = merging?.spent.find((one) => one.pull === pull);
    if (!spent) yield step(undefined, undefined, notePull(pull));
    else if (!stopOf(snapshot))
      yield step(pull, `Deleted ${quote(spent.branch)}, which has merged.`, {
        kind: 'push',
        branch: spent.branch,
        commit: null,
        expected: spent.head,
      });
  }
}

/** A merge that GitHub turned down is a refusal like any other. */
function asRefusal(snapshot: Snapshot, { pull }: Candidate, move: Move): Move[] {
  const outcome = unlessRefused(snapshot, move);
  return outcome === move || outcome.is !== 'wait'
    ? []
    : [refusing(pull.number, { ...outcome, fix: 'The engine tries again in an hour or more.' })];
}

/** Adds to the Epics' moves those of every other pull request that the knob governs, and what both kinds share. */
export function governPulls(snapshot: Snapshot, delivering: readonly Move[]): Move[] {
  const candidates = offered(snapshot);
  const judged = candidates.map((one) => ({ one, move: refusing(one.pull.number, judge(snapshot, one)) }));
  const moves = [
    ...delivering,
    ...candidates.filter((one) => isOwn(snapshot, one)).flatMap((one) => [...keepOwn(snapshot, one)]),
    ...judged.map(({ move }) => move),
  ];
  const turnedDown = judged.flatMap(({ one, move }) => asRefusal(snapshot, one, move));
  return [...withdraw(snapshot), ...moves, ...tellRefusals(snapshot, [...moves, ...turnedDown]), ...tidy(snapshot)];
}
