import type { Instant } from '../time.js';

/** What the last tick that wrote had to read, so that the next can ask for it all at once. Losing it costs only requests. */
export interface Outline {
  /** The issues that were read with their sub-issues, and how many each had. */
  families: Record<number, number>;
  /** Those that were read alone. */
  alone: number[];
  /** Some of their authors, whose permissions the next reading will need. The permissions themselves are never kept. */
  authors?: string[];
  past?: Past;
}

/** The branches of every ended pull request that some issues had at one time. Finding them takes a search for each. */
export interface Past {
  at: Instant;
  issues: number[];
  branches: string[];
}
