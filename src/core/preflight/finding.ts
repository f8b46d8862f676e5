import type { Issue } from '../spec/issue.js';

export interface Finding {
  kind:
    | 'missing-section'
    | 'contradiction'
    | 'partition'
    | 'codebase-mismatch'
    | 'unresolved-dependency'
    | 'circular-dependency';
  /** The Traces that it affects come first. */
  issues: number[];
  /** It stays the same for as long as the fault does. */
  message: string;
}

export function stillOpen<T extends Issue>(issues: readonly T[]): T[] {
  return issues.filter(({ state }) => state === 'open');
}

export function notDropped<T extends Issue>(issues: readonly T[]): T[] {
  return issues.filter(({ state }) => state !== 'dropped');
}

/** Each once and in rising order, so that reordering a plan changes no message. */
export function numbersOf(issues: readonly Issue[]): number[] {
  return [...new Set(issues.map(({ number }) => number))].sort((a, b) => a - b);
}
