import { remembered } from '../remember.js';
import { overlap, sharedArea } from '../spec/areas.js';
import type { Feature, Trace } from '../spec/tree.js';

export interface Slot {
  trace: Trace;
  /** Counted from 0, the Skeleton's. */
  subPhase: number;
  /** The Traces that must join the stack before this one starts, the Skeleton among them. */
  after: number[];
}

/** The issues that a Trace says it needs, by Builds-on or a blocked-by link. */
export function needsOf(trace: Trace): number[] {
  return [...new Set([...trace.buildsOn, ...trace.blockers.flatMap(({ number }) => number ?? [])])];
}

/** Where no Trace says that it is the Skeleton, the first that needs none of the others takes its part. */
export function skeletonOf({ traces }: Feature): Trace | undefined {
  const live = traces.filter(({ state }) => state !== 'dropped');
  const isFree = (trace: Trace): boolean => !needsOf(trace).some((need) => live.some(({ number }) => number === need));
  return live.find(({ position }) => position === 'skeleton') ?? live.find(isFree) ?? live[0];
}

/** Plan order, with the Skeleton first and each Trace after those it needs. A cycle is reported elsewhere. */
function startOrder(feature: Feature): Trace[] {
  const byNumber = new Map(feature.traces.map((trace) => [trace.number, trace]));
  const ordered: Trace[] = [];
  const visit = (number: number): void => {
    const trace = byNumber.get(number);
    if (!trace || trace.state === 'dropped') return;
    byNumber.delete(number);
    needsOf(trace).forEach(visit);
    ordered.push(trace);
  };
  for (const trace of [skeletonOf(feature), ...feature.traces]) if (trace) visit(trace.number);
  return ordered;
}

/** A Feature's Traces in join order: sub-phase, then plan order. It depends on the spec alone, never on progress. */
export const schedule = remembered((feature: Feature): readonly Slot[] => {
  const slots: Slot[] = [];
  for (const trace of startOrder(feature)) {
    const needs = needsOf(trace);
    const before = slots.filter(
      (slot, index) => index === 0 || needs.includes(slot.trace.number) || overlap(slot.trace.areas, trace.areas),
    );
    const subPhase = Math.max(-1, ...before.map((slot) => slot.subPhase)) + 1;
    slots.push({ trace, subPhase, after: before.map((slot) => slot.trace.number) });
  }
  const place = (slot: Slot): number => feature.traces.indexOf(slot.trace);
  return slots.sort((a, b) => a.subPhase - b.subPhase || place(a) - place(b));
});

export function subPhases(feature: Feature): number[][] {
  const phases: number[][] = [];
  for (const { trace, subPhase } of schedule(feature)) (phases[subPhase] ??= []).push(trace.number);
  return phases;
}

/** Why a Trace is no earlier in the plan: what it waits for in the sub-phase before its own. */
export interface Cause {
  trace: number;
  buildsOn: number[];
  /** The area that it shares with each; none where either of the two names no areas. */
  shares: { trace: number; area?: string }[];
}

/** One for each Trace that waits for more than the Skeleton. */
export const causesOf = remembered((feature: Feature): Cause[] => {
  const slots = schedule(feature);
  return slots
    .filter(({ subPhase }) => subPhase > 1)
    .map(({ trace, subPhase, after }) => {
      const last = slots.filter((slot) => slot.subPhase === subPhase - 1 && after.includes(slot.trace.number));
      const buildsOn = last.map((slot) => slot.trace.number).filter((number) => needsOf(trace).includes(number));
      const shares = last
        .filter((slot) => !buildsOn.includes(slot.trace.number))
        .map((slot) => ({ trace: slot.trace.number, area: sharedArea(trace.areas, slot.trace.areas) }));
      return { trace: trace.number, buildsOn, shares };
    });
});
