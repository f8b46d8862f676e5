import { written } from '../../properties/random-epics.js';
import { type Shape, timedEpic, tracesOf } from './epics.js';
import type { Outcome } from './fleet.js';
import { Modelled, type Setting } from './modelled.js';
import { baselineOf, limitOf } from './paper.js';

export interface Played extends Outcome {
  traces: number;
  baseline: number;
  limit: number;
}

export async function play(seed: number, variant: Shape & Setting): Promise<Played> {
  const features = timedEpic(seed, variant);
  const epic = written(features);
  const model = new Modelled(features, epic, variant);
  return {
    ...(await model.run()),
    traces: tracesOf(features).size,
    baseline: baselineOf(features, epic),
    limit: limitOf(features, epic, model.landed),
  };
}
