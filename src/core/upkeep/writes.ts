import type { Pushed } from '../babysit/record.js';
import type { Instant } from '../time.js';

/** The writes of babysitting and branch clean-up. */
export type UpkeepWrite =
  | { kind: 'deleteBranch'; branch: string; expected: string }
  | {
      kind: 'addCommit';
      pull: number;
      branch: string;
      head: string;
      pushed: Pushed;
      at: Instant;
      /** Each path's new text, or a commit that holds the whole new tree. */
      change: { files: Record<string, string> } | { commit: string };
    }
  | { kind: 'resolveThreads'; threads: string[] }
  /** Resolves the threads of some reviews whose lines a repair changed on its way `from` one head `to` the next. */
  | { kind: 'resolveRepaired'; pull: number; reviews: string[]; from: string; to: string }
  | { kind: 'showBabysitting'; pull: number; text: string };
