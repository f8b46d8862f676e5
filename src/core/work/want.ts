import { askPerson, type Wait, waitFor, type Want } from '../effects.js';
import { lifetimeTokens } from '../budget/size.js';
import { holdOn, type WorkKind } from '../ledger/ledger.js';
import { allowsWork } from '../risk/matrix.js';
import { toleranceFor, TURN_ON } from '../risk/tolerance.js';
import type { Snapshot } from '../snapshot.js';
import { count } from '../text.js';
import { isAdvice } from './advice.js';
import { whyBaseIsRed, whyFaulted } from './obstacles.js';

export const DOING: Record<WorkKind, string> = {
  build: 'building',
  repair: 'repairing',
  verify: 'testing',
  review: 'reviewing',
  reaim: 're-aiming',
  draft: 'drafting',
  consult: 'working on',
  change: 'working on',
  iterate: 'working on',
};

export function whileWorking({ ledger }: Snapshot, issue: number): Wait | undefined {
  const hold = holdOn(ledger, issue);
  return hold && waitFor('event', issue, `a worker is ${DOING[hold.kind]} it`);
}

/** The wait of an item that has reached its lifetime cap. Test runs get as many attempts again, so that a last good build can land. */
export function whenSpent({ ledger, config }: Snapshot, issue: number, kind: WorkKind): Wait | undefined {
  const { attempts = 0, tokens = 0, failed } = ledger.items[issue] ?? {};
  const limit = config.engine.max_attempts;
  const spent =
    kind === 'verify'
      ? attempts >= 2 * limit
      : attempts >= limit || tokens >= lifetimeTokens(config, ledger.items[issue]);
  if (!spent) return undefined;
  const last = failed ? `; in the last, ${failed.reason}` : '';
  return askPerson(
    issue,
    `it has had ${count(attempts, 'attempt')} and ${count(tokens, 'token')}${last}`,
    `Each attempt's transcript is in its run's artifact, or under \`.git/plate/results\`. Fix the cause, then comment \`/plate retry #${issue}\`.`,
  );
}

/** Asks for a work item, or says why there can be none now. */
export function want(snapshot: Snapshot, work: Omit<Want, 'is'>): Want | Wait {
  const { issue, epic, kind } = work;
  const off = !allowsWork(toleranceFor(snapshot, epic, issue))
    ? askPerson(issue, 'the risk tolerance is `off`', TURN_ON)
    : undefined;
  return (
    whileWorking(snapshot, issue) ??
    off ??
    (isAdvice(kind) ? undefined : (whenSpent(snapshot, issue, kind) ?? whyBaseIsRed(snapshot, work))) ??
    whyFaulted(snapshot, work) ?? { is: 'want', ...work }
  );
}
