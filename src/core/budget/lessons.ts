import { type Effect, note, record } from '../effects.js';
import type { Counter, Sizing } from '../ledger/history.js';
import type { Hold } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import type { Ending } from '../work/result.js';
import { collected } from './artifacts.js';

/** How an agent's work ended, for the score. What was no fault of the work counts as neither. */
function outcomeOf({ kind, trimmed }: Hold, ending: Ending): 'workDone' | 'workFailed' | undefined {
  if (kind === 'verify' || ending.kind === 'unstarted') return undefined;
  if (ending.kind === 'lost') return 'workFailed';
  const { fault, interrupted, base, blocked, problem, evidence, message, ranOut } = ending.result;
  if (fault || interrupted || blocked || base?.passed === false || (trimmed && ranOut && problem)) return undefined;
  return !problem && (evidence?.passed ?? message !== undefined) ? 'workDone' : 'workFailed';
}

function* sizingOf({ ledger }: Snapshot, hold: Hold, ending: Ending): Generator<Effect> {
  if (ending.kind !== 'result' || hold.kind === 'verify') return;
  const { usage, ranOut, needs, fault, interrupted } = ending.result;
  const held = { tokens: hold.tokens, usd: hold.usd };
  const whole = !fault && !interrupted && !(ranOut && hold.trimmed);
  // Work that ran out would have taken its hold at the least.
  if (whole && usage?.tokens)
    yield record({ kind: 'history', change: 'cost', of: hold.kind, usage: ranOut ? held : usage });
  if (!whole && !needs) return;
  const set: Sizing = needs
    ? { needs: { tokens: needs.tokens, usd: needs.usd } }
    : { ranOut: ranOut ? held : undefined, needs: undefined };
  if (hold.errand) yield record({ kind: 'errand', key: hold.errand.key, set });
  else if (ledger.items[hold.issue]) yield note(hold.issue, set);
}

/** What the governor keeps of a hold that has ended. */
export function* lessonsOf(snapshot: Snapshot, hold: Hold, ending: Ending): Generator<Effect> {
  const add = (what: Counter, amount: number = 1): Effect =>
    record({ kind: 'history', change: 'count', what, at: hold.at, amount });
  const outcome = outcomeOf(hold, ending);
  const result = ending.kind === 'result' ? ending.result : undefined;
  if (outcome) yield add(outcome);
  if (outcome && result?.ranOut) yield add('ranOut');
  if (ending.minutes) yield add('minutes', ending.minutes);
  yield* sizingOf(snapshot, hold, ending);
  const fine = hold.kind === 'verify' ? result?.evidence?.passed : outcome === 'workDone';
  if (ending.artifact) yield collected(snapshot, ending.artifact, !fine || hold.errand?.procedure !== undefined);
}
