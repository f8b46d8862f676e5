import type { Epic } from '../../src/core/spec/tree.js';
import { blockedBy, epicOf, issue } from '../core/issues.js';
import { present } from '../fixtures/present.js';
import { featureBody, traceBody } from '../fixtures/specs.js';
import type { FeatureSketch, TraceSketch } from '../scenarios/epics.js';

export class Random {
  constructor(private state: number) {}

  /** A whole number below `limit`, by a linear congruential step whose high bits are folded in. */
  below(limit: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(this.state ^ (this.state >>> 15), 0x2c1b3c6d) >>> 8) % limit;
  }

  pick<T>(all: readonly T[]): T {
    return present(all[this.below(all.length)]);
  }

  shuffle<T>(all: readonly T[]): T[] {
    const left = [...all];
    return all.map(() => present(left.splice(this.below(left.length), 1)[0]));
  }
}

/** The folders' names begin alike on purpose. */
const FOLDERS = ['src/cart', 'src/carts', 'src/cart/tax', 'src/stock', 'web/cart', 'web/v1.2', 'lib', '.config'];
const FILES = FOLDERS.flatMap((folder) => ['a.js', 'ab.js', 'a.css'].map((name) => `${folder}/${name}`));

/** An area as a person would write it, with the files that it means. These are worked out with no glob matcher. */
function randomArea(random: Random): [area: string, files: string[]] {
  const [folder, file] = [random.pick(FOLDERS), random.pick(FILES)];
  const under = FILES.filter((one) => one.startsWith(`${folder}/`));
  const forms: [string, string[]][] = [
    [`${folder}/`, under],
    [`${folder}/**`, under],
    [`${folder}/*.js`, [`${folder}/a.js`, `${folder}/ab.js`]],
    [`${folder}/**/*.css`, under.filter((one) => one.endsWith('.css'))],
    [`${folder}/a.{js,css}`, [`${folder}/a.js`, `${folder}/a.css`]],
    [`./${file}`, [file]],
    [file.toUpperCase(), [file]],
  ];
  return forms[random.below(20)] ?? [file, [file]];
}

export interface RandomTrace extends TraceSketch {
  buildsOn: number[];
  /** What it may really change. */
  files: string[];
}

export interface RandomFeature extends FeatureSketch {
  traces: RandomTrace[];
  blockedBy: number[];
}

/** Links follow a hidden order, so there is no cycle though they point both ways in the plan. */
export function randomEpic(seed: number, most = { features: 3, traces: 5 }): RandomFeature[] {
  const random = new Random(seed);
  const features: RandomFeature[] = [];
  for (let index = 0, count = 1 + random.below(most.features); index < count; index++) {
    const traces: RandomTrace[] = [];
    for (let nth = 0, length = 1 + random.below(most.traces); nth < length; nth++) {
      const areas = Array.from({ length: random.below(15) && 1 + random.below(3) }, () => randomArea(random));
      const elsewhere = features.flatMap((feature) => feature.traces).filter(() => random.below(30) === 0);
      traces.push({
        number: 10 + index * most.traces + nth,
        areas: areas.map(([area]) => area),
        files: areas.length > 0 ? areas.flatMap(([, files]) => files) : FILES,
        buildsOn: [...traces.filter(() => random.below(5) === 0), ...elsewhere].map(({ number }) => number),
      });
    }
    features.push({
      number: 2 + index,
      delivery: random.pick(['staged', 'trunk'] as const),
      blockedBy: features.filter(() => random.below(4) === 0).map(({ number }) => number),
      traces: [present(traces[0]), ...random.shuffle(traces.slice(1))],
    });
  }
  return random.shuffle(features);
}

/** The Epic as the engine would read it. */
export function written(features: RandomFeature[]): Epic {
  const issues = features.map(({ number, delivery, areas: own, traces, blockedBy: blockers }) => {
    const plan = traces.map((trace) => ({ issue: trace.number, claims: [`Step ${trace.number}`] }));
    const children = traces.map(({ number, areas, buildsOn }, index) =>
      issue(
        number,
        'trace',
        traceBody({ position: index ? 'Deepening' : 'Skeleton', claims: [`Step ${number}`], areas, buildsOn }),
      ),
    );
    return issue(number, 'feature', featureBody({ plan, delivery, areas: own }), {
      children,
      ...blockedBy(...blockers),
    });
  });
  return epicOf(...issues);
}
