import type { Pushed } from '../babysit/record.js';
import type { Instant } from '../time.js';

/** A commit to make: what it does, and each path's new text or another commit that holds its whole tree. */
export interface Addition {
  pushed: Pushed;
  change: { files: Record<string, string> } | { commit: string };
}

/** The writes of babysitting and branch clean-up. */
export type UpkeepWrite =
  | { kind: 'deleteBranch'; branch: string; expected: string }
  | { kind: 'addCommit'; pull: number; branch: string; head: string; at: Instant; additions: Addition[] }
  | { kind: 'resolveThreads'; threads: string[] }
  /** Resolves the threads of some reviews whose lines a repair changed on its way `from` one head `to` the next. */
  | { kind: 'resolveRepaired'; pull: number; reviews: string[]; from: string; to: string }
  | { kind: 'showBabysitting'; pull: number; text: string };
