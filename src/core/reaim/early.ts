import { type Effect, note } from '../effects.js';
import { type Hold, holdOn } from '../ledger/ledger.js';
import { hasJoined } from '../schedule/standing.js';
import type { Snapshot } from '../snapshot.js';
import { nameKey } from '../spec/scenarios.js';
import { type Epic, type Feature, locate, type Trace } from '../spec/tree.js';
import { digest, oneLine } from '../text.js';
import { readAdvice } from '../work/advice.js';
import type { Result } from '../work/result.js';
import { checkProposal } from './aim.js';
import { movableOf } from './pending.js';
import { type Proposal, readProposal } from './proposal.js';

/** The plan that a build's order shows, so that its job can go on to the re-aim. */
export interface Shown {
  /** Changes with the scenarios, and with the order, claims and areas of the Traces. Progress leaves it alone. */
  version: string;
  unstarted: number[];
}

function versionOf({ scenarios, traces }: Feature): string {
  const live = traces.filter(({ state }) => state !== 'dropped');
  return digest([scenarios.map(({ text }) => text), live.map(({ number, claims, areas }) => [number, claims, areas])]);
}

/** The Traces that a re-aim after `issue` could change. */
export function movableAfter(snapshot: Snapshot, epic: Epic, feature: Feature, issue: number): Trace[] {
  return movableOf(snapshot, epic, feature).filter(({ number }) => number !== issue);
}

export function shownOf(feature: Feature, movable: readonly Trace[]): Shown {
  return { version: versionOf(feature), unstarted: movable.map(({ number }) => number) };
}

/** Leaves out the Traces that have started since it was shown them, where it keeps them as they are. */
function withoutStarted(proposal: Proposal, started: readonly Trace[]): Proposal {
  const keys = (claims: readonly string[]): string => claims.map(nameKey).sort().join('\n');
  const plan = proposal.plan?.filter(({ trace, claims, areas }) => {
    const own = started.find(({ number }) => number === trace);
    return !own || keys(claims) !== keys(own.claims) || areas.some((area) => !own.areas.includes(area));
  });
  return { ...proposal, plan };
}

/**
 * Takes the re-aim that came with a Trace's proved work. That only saves a work item: if the plan has moved since the
 * order, or the proposal fails any check, nothing is kept and the re-aim runs by itself once the Trace has joined.
 */
export function noteEarlyAim(snapshot: Snapshot, { id, issue }: Hold, { revealed = [], reaim }: Result): Effect[] {
  const { epic, feature, trace } = locate(snapshot.epics, issue) ?? {};
  if (!epic || !feature || !trace || revealed.length === 0 || hasJoined(snapshot, trace)) return [];
  const { aim, aimed: { [issue]: earlier, ...others } = {} } = snapshot.ledger.items[feature.number] ?? {};
  // What an earlier attempt revealed has just been replaced.
  const unweighed = earlier ? [note(feature.number, { aimed: others })] : [];
  if (!reaim || aim || holdOn(snapshot.ledger, feature.number) || reaim.version !== versionOf(feature))
    return unweighed;

  const movable = movableAfter(snapshot, epic, feature, issue);
  const proposal = readAdvice(reaim.message, readProposal) ?? { why: '', scenarios: [] };
  if (typeof proposal === 'string' || movable.some(({ number }) => !reaim.unstarted.includes(number))) return unweighed;
  const started = feature.traces.filter((one) => reaim.unstarted.includes(one.number) && !movable.includes(one));
  const omitsStarted = started.some(({ number }) => proposal.plan?.every((item) => item.trace !== number));
  const checked = checkProposal(feature, movable, withoutStarted(proposal, started));
  if (omitsStarted || checked.refused) return unweighed;
  return [
    note(feature.number, {
      aimed: { ...others, [issue]: digest(revealed) },
      aim: { id, after: [issue], why: oneLine(proposal.why, 400), ...checked },
    }),
  ];
}
