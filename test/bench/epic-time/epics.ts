import type { Hold } from '../../../src/core/ledger/ledger.js';
import { present } from '../../fixtures/present.js';
import { Random, type RandomFeature, type RandomTrace } from '../../properties/random-epics.js';

/** In minutes, as are all times in this folder. */
export const TESTS = 1;
export const CI = 4;
export const JOB_START = 20 / 60;

const FILES = 5;

export interface TimedTrace extends RandomTrace {
  /** Its agent's time. */
  minutes: number;
  /** The time of the re-aim that it causes, or 0 if it causes none. */
  reaim: number;
}

export interface TimedFeature extends RandomFeature {
  area: number;
  traces: TimedTrace[];
}

export interface Shape {
  features: number;
  /** The most files that a Trace touches. */
  files?: number;
}

/** Log-normal, with a median of 10 and a sigma of 0.8, by the Box-Muller transform. */
function agentTime(random: Random): number {
  const uniform = () => (random.below(2 ** 24) + 0.5) / 2 ** 24;
  return 10 * Math.exp(0.8 * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()));
}

export function timedEpic(seed: number, { features: size, files: most = 1 }: Shape): TimedFeature[] {
  // Near seeds would begin alike.
  const random = new Random(Math.imul(seed, 0x9e3779b1) ^ size);
  let next = 2 + size;
  return Array.from({ length: size }, (_, index) => {
    const area = random.below(2 * size);
    const own = Array.from({ length: FILES }, (_, file) => `src/area${area}/file${file}.mjs`);
    return {
      number: 2 + index,
      area,
      areas: [`src/area${area}/`],
      blockedBy: index > 0 && random.below(10) < 4 ? [2 + random.below(index)] : [],
      traces: Array.from({ length: 3 + random.below(6) }, () => {
        const files = random.shuffle(own).slice(0, 1 + random.below(most));
        const [minutes, reaim] = [agentTime(random), agentTime(random)];
        return { number: next++, areas: files, files, buildsOn: [], minutes, reaim: random.below(4) ? 0 : reaim };
      }),
    };
  });
}

export function tracesOf(features: TimedFeature[]): Map<number, TimedTrace> {
  return new Map(features.flatMap(({ traces }) => traces.map((trace) => [trace.number, trace] as const)));
}

/** How long a hold's agent runs. One re-aim for several Traces takes as long as the longest of theirs. */
export function agentMinutes(traces: Map<number, TimedTrace>, { kind, issue, covers = {} }: Hold): number {
  if (kind === 'build') return present(traces.get(issue)).minutes;
  if (kind === 'reaim') return Math.max(...Object.keys(covers).map((one) => present(traces.get(Number(one))).reaim));
  if (kind === 'verify') return 0;
  throw new Error(`Nothing in these Epics calls for a ${kind}.`);
}
