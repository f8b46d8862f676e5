import type { Instant } from '../core/time.js';
import type { Workflow } from '../github/runs.js';
import type { Sources } from '../store/endings.js';

/** Everything outside the engine that a tick touches. A host makes one for its process. */
export interface World extends Sources {
  now: () => Instant;
  sleep: (milliseconds: number, signal?: AbortSignal) => Promise<void>;
  /** Takes one sentence of progress. */
  say: (sentence: string) => void;
  /** What a wake dispatches, if the runner has said. */
  workflow?: () => Workflow | undefined;
  /** Decide and report, but write nothing. */
  dryRun: boolean;
}
