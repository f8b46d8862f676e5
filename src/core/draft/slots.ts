import type { Kind } from '../spec/issue.js';
import { breakdownLines, epicParts, featureBody, planLines, traceBody } from './bodies.js';
import type { Outline } from './outline.js';

/** One issue of a draft. Others are named by their place among the slots. */
export interface Slot {
  as: Extract<Kind, 'epic' | 'feature' | 'trace'>;
  title: string;
  parent?: number;
  blockers: number[];
  /** The lines of its body that list its children, each with that child's place. */
  lists: [line: string, place: number][];
  /** Given the numbers of the slots before it. */
  body: (numberOf: (place: number) => number) => string;
}

/** A draft's issues in the order that they are filed: each after its parent and its blockers. */
export function slotsOf(outline: Outline): Slot[] {
  const { features } = outline;
  const placeOf = (index: number): number =>
    features.slice(0, index).reduce((place, { traces }) => place + 1 + traces.length, 1);
  const epic: Slot = {
    as: 'epic',
    title: outline.title,
    blockers: [],
    lists: breakdownLines(outline).map((line, index) => [line, placeOf(index)]),
    body: () => Object.values(epicParts(outline)).join('\n\n'),
  };
  const below = features.flatMap((feature, index): Slot[] => {
    const place = placeOf(index);
    const traces = feature.traces.map((trace): Slot => {
      const blockers = [...new Set(trace.buildsOn)].map((nth) => place + nth);
      const body: Slot['body'] = (numberOf) => traceBody(feature, trace, numberOf(place), blockers.map(numberOf));
      return { as: 'trace', title: trace.title, parent: place, blockers, lists: [], body };
    });
    const own: Slot = {
      as: 'feature',
      title: feature.title,
      parent: 0,
      blockers: [...new Set(feature.after)].map((nth) => placeOf(nth - 1)),
      lists: planLines(feature).map((line, nth) => [line, place + 1 + nth]),
      body: () => featureBody(feature),
    };
    return [own, ...traces];
  });
  return [epic, ...below];
}
