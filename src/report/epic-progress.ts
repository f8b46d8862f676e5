import type { Wait } from '../core/effects.js';
import { holdOn } from '../core/ledger/ledger.js';
import type { Snapshot } from '../core/snapshot.js';
import { type Issue, plainTitle } from '../core/spec/issue.js';
import type { Epic } from '../core/spec/tree.js';
import { mergedInto, openPullOf } from '../core/stack/progress.js';
import { type EpicStatus, epicStatusOf } from './status.js';
import { waitSentence } from './waits.js';

export interface UnitProgress {
  number: number;
  title: string;
  /** `merged` work has reached a feature branch or the target, and its issue is still open. */
  state: 'waiting' | 'working' | 'in-pull-request' | 'merged' | 'done' | 'dropped';
  pull?: number;
  waits: string[];
}

export interface EpicProgress extends EpicStatus {
  state: Epic['state'];
  waits: string[];
  features: (UnitProgress & { traces: UnitProgress[] })[];
}

function stateOf(snapshot: Snapshot, { number, state, children }: Issue): UnitProgress['state'] {
  if (state !== 'open') return state;
  if (holdOn(snapshot.ledger, number)) return 'working';
  if (openPullOf(snapshot, number)) return 'in-pull-request';
  if (mergedInto(snapshot, number)) return 'merged';
  return children.some((child) => holdOn(snapshot.ledger, child.number)) ? 'working' : 'waiting';
}

/** An Epic, down to where each Trace stands and why. */
export function epicProgress(snapshot: Snapshot, waits: readonly Wait[], epic: Epic): EpicProgress {
  const waitsOf = (...issues: (number | undefined)[]): string[] =>
    waits.filter(({ issue, what }) => !what && issues.includes(issue)).map(waitSentence);
  const unit = (issue: Issue): UnitProgress => ({
    number: issue.number,
    title: plainTitle(issue),
    state: stateOf(snapshot, issue),
    pull: openPullOf(snapshot, issue.number)?.number,
    waits: waitsOf(issue.number),
  });
  return {
    ...epicStatusOf(snapshot, epic),
    state: epic.state,
    waits: epic.state === 'open' ? waitsOf(epic.number, undefined) : [],
    features: epic.features.map((feature) => ({ ...unit(feature), traces: feature.traces.map(unit) })),
  };
}
