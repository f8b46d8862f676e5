import type { Wait } from '../effects.js';
import { holdOn } from '../ledger/ledger.js';
import { subPhases } from '../schedule/order.js';
import type { Snapshot } from '../snapshot.js';
import { type Issue, plainTitle } from '../spec/issue.js';
import { type Epic, type Feature, unitsOf } from '../spec/tree.js';
import { mergedInto, openPullOf } from '../stack/progress.js';
import { timingsOf, type Timing } from './plan-view.js';

/** In the order in which they claim attention. */
export const STATES = ['person', 'working', 'pull', 'waiting', 'merged', 'dropped'] as const;
export type State = (typeof STATES)[number];

/** An Epic as a graph shows it. A plan has no `states`: it changes only when the spec does. */
export interface Board {
  features: { number: number; subPhases: number[][] }[];
  titles: Record<number, string>;
  done: number[];
  timing: Record<number, Timing>;
  states?: Record<number, State>;
}

export function boardOf(snapshot: Snapshot, epic: Epic, waits: readonly Wait[]): Board {
  const units = unitsOf(epic);
  const asked = new Set(waits.flatMap(({ until, issue }) => (until === 'person' ? (issue ?? []) : [])));
  const own = ({ number, state }: Issue): State => {
    if (state === 'dropped') return 'dropped';
    if (asked.has(number)) return 'person';
    if (state === 'done' || mergedInto(snapshot, number)) return 'merged';
    if (holdOn(snapshot.ledger, number)) return 'working';
    return openPullOf(snapshot, number) ? 'pull' : 'waiting';
  };
  // A Feature has merged only when it says so itself.
  const statesIn = (feature: Feature): [number, State][] => {
    const traces = feature.traces.map((trace): [number, State] => [trace.number, own(trace)]);
    const among = new Set([own(feature), ...(feature.state === 'open' ? traces.map(([, state]) => state) : [])]);
    return [[feature.number, STATES.find((state) => among.has(state)) ?? 'waiting'], ...traces];
  };
  return {
    features: epic.features.map((feature) => ({ number: feature.number, subPhases: subPhases(feature) })),
    titles: Object.fromEntries(units.map((issue) => [issue.number, plainTitle(issue)])),
    done: units.filter(({ state }) => state === 'done').map(({ number }) => number),
    timing: timingsOf(snapshot, epic),
    states: Object.fromEntries(epic.features.flatMap(statesIn)),
  };
}
