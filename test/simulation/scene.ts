import type { StartOptions } from '../github/index.js';
import type { Random } from '../properties/random-epics.js';
import type { FeatureSketch } from '../scenarios/epics.js';

export const TOLERANCES = ['low', 'medium', 'high'] as const;

/** What a history starts from. */
export interface Scene {
  /** `demo` is the demo's project and Epic. */
  features: FeatureSketch[] | 'demo';
  tolerance: (typeof TOLERANCES)[number];
  /** In tokens. */
  budget: { daily: number; per_cycle: number };
  /** The App's token, or each job's GITHUB_TOKEN. */
  as: 'app' | 'actions';
  github: StartOptions;
  /** Whether the built-in procedures run too, and whether an agent reviews the spec first. */
  procedures?: boolean;
  review?: boolean;
}

export const HOLD_TOKENS = 30_000;

/** Small Epics are the most likely: they meet more kinds of fault for their time. */
const SHAPES = [[1], [1], [2], [2], [2], [3], [3], [1, 1], [1, 2], [4]];

function randomFeatures(random: Random): FeatureSketch[] {
  let next = 5;
  return random.pick(SHAPES).map((size, index) => {
    const numbers = Array.from({ length: size }, () => next++);
    return {
      number: 2 + index,
      delivery: random.pick(['staged', 'trunk']),
      blockedBy: index > 0 && random.below(2) === 0 ? [2] : [],
      traces: numbers.map((number, place) => ({
        number,
        buildsOn: place > 1 && random.below(3) === 0 ? [number - 1] : [],
        labels: random.below(6) === 0 ? [`risk:${random.pick(TOLERANCES)}`] : [],
      })),
    };
  });
}

export function randomScene(random: Random): Scene {
  const either = () => random.below(2) === 0;
  return {
    features: randomFeatures(random),
    tolerance: random.pick(TOLERANCES),
    budget: { daily: HOLD_TOKENS * random.pick([1, 2, 3, 100, 100]), per_cycle: HOLD_TOKENS * random.pick([1, 2, 4]) },
    as: random.pick(['app', 'app', 'actions']),
    github: {
      mergeMethods: random.pick([['merge', 'squash', 'rebase'], ['merge'], ['squash'], ['rebase']]),
      nativeStacks: either(),
      deleteBranchOnMerge: either(),
      unknownMergeabilityAsks: random.below(3),
      botsSeeRefUpdateRule: either(),
      graphqlResolvesAnyRef: random.below(8) > 0,
      actionsMayStack: either(),
      stacksRenumber: either(),
      joiningStartsCi: either(),
      retargetingStartsCi: either(),
      keywordsCloseInStacks: either(),
      botsSeeCollaborators: either(),
      listLag: random.pick([0, 0, 1000, 3000]),
    },
    procedures: random.below(10) === 0,
    review: random.below(5) === 0,
  };
}

export const ONE_TRACE: Scene = {
  features: [{ number: 2, traces: [5], delivery: 'trunk' }],
  tolerance: 'medium',
  budget: { daily: 5_000_000, per_cycle: 2_000_000 },
  as: 'app',
  github: { listLag: 3000 },
};
