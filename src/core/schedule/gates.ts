import { isUnapproved } from '../control/approval.js';
import { askPerson, type Wait, waitFor } from '../effects.js';
import type { Ledger } from '../ledger/ledger.js';
import { remembered } from '../remember.js';
import { needsReading } from '../review/versions.js';
import { whyHumanOnly } from '../risk/pull-risk.js';
import type { Snapshot } from '../snapshot.js';
import { overlap } from '../spec/areas.js';
import type { Issue, Link } from '../spec/issue.js';
import { SPLIT, whyTooLarge } from '../spec/size.js';
import { type Epic, type Feature, unitsOf } from '../spec/tree.js';
import type { Stack } from '../stack/chain.js';
import { endedPullOf, openPullOf } from '../stack/progress.js';
import { issueList, list } from '../text.js';
import { blockersOf } from './blockers.js';
import { cyclesOf } from './cycles.js';

export function whyUnapproved(snapshot: Snapshot, epic: Epic, issue: Issue): Wait | undefined {
  if (!isUnapproved(snapshot, epic, issue)) return undefined;
  const reason = 'its author lacks write access, and its present text has not been approved';
  return askPerson(issue.number, reason, `Read it, then comment \`/plate go\` on #${epic.number}.`);
}

/** Why nothing at all happens in an Epic, if so. */
export function whyEpicWaits(snapshot: Snapshot, epic: Epic): Wait | undefined {
  const { number } = epic;
  const tooLarge = whyTooLarge(epic);
  if (tooLarge) return askPerson(number, tooLarge, SPLIT);
  if (!snapshot.ledger.epics[number]?.approval)
    return askPerson(number, 'its plan is not approved', `Comment \`/plate go\` on #${number}.`);
  const [cycle] = cyclesOf(epic, snapshot.epics);
  return (
    whyUnapproved(snapshot, epic, epic) ??
    (cycle && askPerson(number, `${issueList(cycle)} wait for each other`, 'Remove one of those links.'))
  );
}

const heldIssues = remembered((holds: Ledger['holds']) => new Set(Object.values(holds).map(({ issue }) => issue)));

export function hasStarted(snapshot: Snapshot, { traces }: Feature): boolean {
  return traces.some(({ number, state }) => {
    const { attempts = 0, branch } = snapshot.ledger.items[number] ?? {};
    const held = heldIssues(snapshot.ledger.holds).has(number);
    return (
      state === 'done' ||
      held ||
      attempts > 0 ||
      (branch ?? openPullOf(snapshot, number) ?? endedPullOf(snapshot, number)?.mergedAt) !== undefined
    );
  });
}

/** Why none of a Feature's Traces may start, if so. `busy` are the Features that have started and not merged. */
export function whyFeatureWaits({ snapshot, epic, feature }: Stack, busy: readonly Feature[]): Wait | undefined {
  const { number } = feature;
  const reserved = whyHumanOnly(snapshot, [...epic.labels, ...feature.labels], []);
  if (reserved)
    return askPerson(number, `it or its Epic is a person's: ${reserved}`, 'Build it by hand, or remove the label.');
  const blockers = blockersOf(epic, feature);
  if (blockers.length > 0) {
    const reason = `it is blocked by ${list(blockers.map(({ name }) => name))}`;
    const isOurs = (link: Link): boolean =>
      snapshot.epics.some((one) => unitsOf(one).some((unit) => unit.number === link.number));
    const building = blockers.every((link) => link.state === 'open' && isOurs(link));
    return building
      ? waitFor('event', number, reason)
      : askPerson(number, reason, 'Close each blocker as completed, or remove the link.');
  }
  if (needsReading(snapshot, epic, feature))
    return waitFor('event', number, 'no Trace starts until its spec has been reviewed');
  const rivals = hasStarted(snapshot, feature) ? [] : busy.filter((other) => overlap(other.areas, feature.areas));
  return rivals.length > 0
    ? waitFor(
        'event',
        number,
        `it may share files with ${issueList(rivals.map((rival) => rival.number))}, which has not merged`,
      )
    : undefined;
}

/** The wait of an issue that a person skipped or the engine set aside. */
export function whyParked({ ledger }: Snapshot, issue: number): Wait | undefined {
  const parked = ledger.items[issue]?.parked;
  return parked && askPerson(issue, parked.reason, parked.fix);
}
