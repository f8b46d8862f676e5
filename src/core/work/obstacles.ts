import { askPerson, type Effect, record, type Wait, type Want } from '../effects.js';
import type { Fault, Hold } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import type { Branch } from '../stack/branches.js';
import { isProved } from '../stack/progress.js';
import { digest, oneLine, quote } from '../text.js';
import { after, HOUR, MINUTE } from '../time.js';
import type { Result } from './result.js';
import { refusalNote, shortfallOf } from './verdict.js';

const FIRST_PAUSE = 15 * MINUTE;
const LONGEST_PAUSE = 12 * HOUR;

function branchAt({ target, branches }: Snapshot, commit: string): Branch | undefined {
  return [target, ...branches].find(({ oid }) => oid === commit);
}

/** Other settings may give a tree another result. */
function baseKey({ config }: Snapshot, tree: string): string {
  return digest([tree, config.engine]);
}

/** Whether the tests are known to pass on a commit that work would start from. */
export function isSoundBase(snapshot: Snapshot, commit: string): boolean {
  const tree = branchAt(snapshot, commit)?.tree ?? '';
  return isProved(snapshot, tree) || snapshot.ledger.bases?.[baseKey(snapshot, tree)] === true;
}

export function whyBaseIsRed(snapshot: Snapshot, { kind, issue, base }: Omit<Want, 'is'>): Wait | undefined {
  const branch = kind === 'verify' ? undefined : branchAt(snapshot, base);
  const known = branch && snapshot.ledger.bases?.[baseKey(snapshot, branch.tree)];
  if (!branch || typeof known !== 'string') return undefined;
  return askPerson(
    issue,
    `its base, ${quote(branch.name)}, is already red: ${known}`,
    `Push a fix there or correct \`.plate\`. To test it again as it is, comment \`/plate retry #${issue}\`.`,
  );
}

/** A fault holds work back until the settings change, a person asks again, or a pause that doubles each time is over. */
export function standingFault({ ledger: { fault }, config, now }: Snapshot): Fault | undefined {
  return fault && now < fault.until && fault.config === digest(config) ? fault : undefined;
}

export function whyFaulted(snapshot: Snapshot, work: Omit<Want, 'is'>): Wait | undefined {
  const fault = standingFault(snapshot);
  if (!fault || snapshot.run.afresh) return undefined;
  if (work.kind === 'verify' && !fault.stopsTests) return undefined;
  return askPerson(
    work.issue,
    `no work can start: ${fault.reason}`,
    `${fault.fix} Then comment \`/plate ${work.errand ? 'resume' : `retry #${work.issue}`}\`, or leave it for the first run after ${fault.until}.`.trim(),
  );
}

/** What a result teaches about things other than its own Trace. */
export function noteObstacles(snapshot: Snapshot, hold: Hold, result: Result): Effect[] {
  const { fault, base } = result;
  const { ledger, config, now } = snapshot;
  const effects: Effect[] = [];
  if (base)
    effects.push(
      record({
        kind: 'base',
        key: baseKey(snapshot, base.tree),
        set: base.passed || shortfallOf(base) + refusalNote(result),
      }),
    );
  // A hold that was too small is that item's affair: its next is larger.
  if (result.needs) return effects;
  if (fault) {
    // Items that were in flight together met one fault, which lengthens the pause once.
    const count = (ledger.fault?.count ?? 0) + Number(!ledger.fault || hold.at >= ledger.fault.at);
    const set = {
      reason: quote(fault.reason.replace(/\.$/, ''), 400),
      fix: oneLine(fault.fix, 500),
      stopsTests: hold.kind === 'verify',
      config: digest(config),
      count,
      at: now,
      until: after(now, Math.min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** (count - 1))),
    };
    effects.push(record({ kind: 'ledger', set: { fault: set } }));
  } else if (ledger.fault && hold.at >= ledger.fault.at && (hold.kind !== 'verify' || ledger.fault.stopsTests)) {
    effects.push(record({ kind: 'ledger', set: { fault: undefined } }));
  }
  return effects;
}
