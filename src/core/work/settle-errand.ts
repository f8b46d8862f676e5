import { type Effect, record, type Step, step } from '../effects.js';
import { chargeOf, type Hold, NO_USAGE, total } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import { quote } from '../text.js';
import type { Answer } from './errand.js';
import { noteObstacles } from './obstacles.js';
import type { Change, Ending, Result } from './result.js';
import { blockedClause, shortfallOf, verdict } from './verdict.js';

const ATTEMPTS = 2;

function answerOf(hold: Hold, result: Result, change: Change | undefined): Answer | undefined {
  const { message } = result;
  if (change) {
    const shortfall = result.blocked
      ? blockedClause(result.blocked)
      : verdict(undefined, result, change.tree).failed?.reason;
    return { message: message ?? '', change: { ...change, base: hold.base, shortfall } };
  }
  return message === undefined || result.blocked ? undefined : { message };
}

function whyNoAnswer(ending: Exclude<Ending, { kind: 'unstarted' }>): string {
  if (ending.kind === 'lost') return ending.reason;
  const { fault, problem, base, blocked } = ending.result;
  if (base?.passed === false) return `its base is already red: ${shortfallOf(base)}`;
  return blocked ? blockedClause(blocked) : quote(fault?.reason ?? problem ?? 'it left no message', 400);
}

/** Keeps an errand's answer for whatever asked for it. One that does not finish gets one more try. */
export function settleErrand(snapshot: Snapshot, hold: Hold, ending: Ending): Step {
  const { key = '', what = '' } = hold.errand ?? {};
  const settle = (usage = NO_USAGE): Effect => record({ kind: 'settle', hold, usage, attempt: false });
  if (ending.kind === 'unstarted')
    return step(undefined, `Freed the hold of ${what}: its job never started.`, settle());
  const result = ending.kind === 'result' ? ending.result : undefined;
  const usage = chargeOf(hold, result?.usage);
  const was = snapshot.ledger.errands?.[key];
  const blameless = Boolean(result?.fault ?? result?.interrupted);
  const attempts = (was?.attempts ?? 0) + Number(!blameless && !(hold.trimmed && result?.ranOut));
  const answer = ending.kind === 'result' && !blameless ? answerOf(hold, ending.result, ending.change) : undefined;
  const final = attempts >= ATTEMPTS || result?.blocked !== undefined || result?.base?.passed === false;
  const failed = !answer && final ? whyNoAnswer(ending) : undefined;
  return step(
    undefined,
    answer ? `The agent finished ${what}.` : `The agent did not finish ${what}: ${whyNoAnswer(ending)}.`,
    ...(answer ? [{ kind: 'keepAnswer', key, at: hold.at, answer } as const] : []),
    record({ kind: 'errand', key, set: { ...total([was ?? NO_USAGE, usage]), at: snapshot.now, attempts, failed } }),
    ...(result ? noteObstacles(snapshot, hold, result) : []),
    settle(usage),
  );
}
