// The two schedules that the engine is compared with. Neither waits for a turn at the target.
import { schedule, subPhases } from '../../../src/core/schedule/order.js';
import type { Epic, Feature } from '../../../src/core/spec/tree.js';
import { present } from '../../fixtures/present.js';
import { CI, JOB_START, TESTS, type TimedFeature, type TimedTrace, tracesOf } from './epics.js';

type Traces = Map<number, TimedTrace>;

/** A work item starts three jobs: its own, the wake and the tick. CI starts two: its own and the tick. */
const ITEM = 3 * JOB_START;
const CHECKED = CI + 2 * JOB_START;

/** A sub-phase ends when its pull requests are open and its re-aims are done. Only the Skeleton's waits for CI. */
function inSubPhases(feature: Feature, traces: Traces): number {
  let [now, green] = [0, 0];
  for (const [phase, numbers] of subPhases(feature).entries()) {
    const start = now;
    let joined = start;
    for (const [place, { minutes, reaim }] of numbers.map((number) => present(traces.get(number))).entries()) {
      joined = Math.max(joined, start + minutes + TESTS + ITEM) + (place > 0 ? TESTS + ITEM : 0);
      green = joined + CHECKED;
      now = Math.max(now, phase === 0 ? green : joined, reaim && joined + reaim + ITEM);
    }
  }
  return Math.max(now, green) + CHECKED;
}

/**
 * A Feature's phase is its depth among blockers. In a phase, each takes the lowest sub-phase in which no other has its
 * area. Every phase and sub-phase waits for its slowest member.
 */
export function baselineOf(features: TimedFeature[], epic: Epic): number {
  const traces = tracesOf(features);
  const depths = new Map<number, number>();
  const phases: { areas: number[]; minutes: number }[][] = [];
  for (const [index, { number, area, blockedBy }] of features.entries()) {
    const depth = Math.max(0, ...blockedBy.map((blocker) => present(depths.get(blocker)) + 1));
    depths.set(number, depth);
    const phase = (phases[depth] ??= []);
    if (phase.every(({ areas }) => areas.includes(area))) phase.push({ areas: [], minutes: 0 });
    const free = present(phase.find(({ areas }) => !areas.includes(area)));
    free.areas.push(area);
    free.minutes = Math.max(free.minutes, inSubPhases(present(epic.features[index]), traces));
  }
  return phases.flat().reduce((sum, { minutes }) => sum + minutes, JOB_START);
}

/** A Trace starts once the Skeleton is green and those that it needs have joined and re-aimed. They join in order. */
function longestPath(feature: Feature, traces: Traces): number {
  const cleared = new Map<number, number>();
  let joined = 0;
  for (const { trace, after } of schedule(feature)) {
    const { minutes, reaim } = present(traces.get(trace.number));
    const start = Math.max(0, ...after.map((number) => present(cleared.get(number))));
    joined = Math.max(joined, start + minutes) + TESTS;
    cleared.set(trace.number, joined + Math.max(reaim, after.length === 0 ? CI : 0));
  }
  return Math.max(joined + CI, ...cleared.values()) + CI;
}

/** The critical path with no job costs. Features of one area follow each other as they did in `landed`. */
export function limitOf(features: TimedFeature[], epic: Epic, landed: number[]): number {
  const traces = tracesOf(features);
  const [ends, areaFree] = [new Map<number, number>(), new Map<number, number>()];
  for (const number of landed) {
    const index = features.findIndex((one) => one.number === number);
    const { area, blockedBy } = present(features[index]);
    const start = Math.max(areaFree.get(area) ?? 0, ...blockedBy.map((blocker) => present(ends.get(blocker))));
    const end = start + longestPath(present(epic.features[index]), traces);
    ends.set(number, end);
    areaFree.set(area, end);
  }
  return Math.max(...ends.values());
}
