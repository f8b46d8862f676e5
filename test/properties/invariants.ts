import { present } from '../fixtures/present.js';
import type { RandomFeature } from './random-epics.js';

/** Where a run stands, as its own world sees it. */
export interface Progress {
  building: number[];
  /** Whether a Trace has ever had a pull request. */
  hasJoined: (trace: number) => boolean;
  /** Whether a Trace's change is on the target. */
  hasLanded: (trace: number) => boolean;
}

/** What is wrong with the Traces that are being built just now. */
export function violations(features: RandomFeature[], { building, hasJoined, hasLanded }: Progress): string[] {
  const running = features.flatMap((feature) =>
    feature.traces.filter(({ number }) => building.includes(number)).map((trace) => ({ feature, trace })),
  );
  return running.flatMap(({ feature, trace }) => {
    const siblings = feature.traces.map(({ number }) => number);
    const mustJoin = [present(siblings[0]), ...trace.buildsOn].filter(
      (one) => one !== trace.number && siblings.includes(one),
    );
    const mustLand = [
      ...features
        .filter(({ number }) => feature.blockedBy.includes(number))
        .flatMap(({ traces }) => traces.map(({ number }) => number)),
      ...feature.traces.flatMap(({ buildsOn }) => buildsOn).filter((one) => !siblings.includes(one)),
    ];
    const sharers = running.filter(
      (other) => other.trace !== trace && other.trace.files.some((file) => trace.files.includes(file)),
    );
    return [
      ...sharers.map((other) => `#${trace.number} runs beside #${other.trace.number}, which shares its files`),
      ...mustJoin.filter((one) => !hasJoined(one)).map((one) => `#${trace.number} runs before #${one} has joined`),
      ...mustLand.filter((one) => !hasLanded(one)).map((one) => `#${trace.number} runs before #${one} has landed`),
    ];
  });
}

/** Each Feature's Traces in the order that they joined. */
export function joinOrders(features: RandomFeature[], joined: number[]): number[][] {
  return features.map(({ traces }) => joined.filter((one) => traces.some(({ number }) => number === one)));
}
