import type { Step } from '../effects.js';
import type { Risk } from '../risk/levels.js';

/** Something that a person should know. It becomes one issue, which later runs update. */
export interface Finding {
  /** The same in every run for as long as it is the same problem, whichever procedure finds it. */
  key: string;
  title: string;
  /** Markdown, in which other people's text is already quoted. */
  body: string;
  labels: string[];
  /** Closing the issue dismisses only this edition, and another gets a new issue. Absent, it dismisses the key. */
  edition?: string;
}

/** A change to files. It becomes one pull request, which later runs update. */
export interface Proposal {
  key: string;
  title: string;
  body: string;
  /** The commit that it was made from. */
  base: string;
  /** Each path's new text, or a commit on `base` that holds the whole new tree. */
  change: { files: Record<string, string> } | { commit: string };
  /** Whether the engine's own test run passed on that very tree. */
  tested?: boolean;
  /** Its own, where that may be above the procedure's. */
  risk?: Risk;
}

/** What one step of a procedure found and would do. The runner decides whether any of it is applied. */
export interface Outcome {
  /** Sentences for the run's comment. */
  report: string[];
  /** An agent's own words, which are shown as plain text. */
  words?: string;
  findings?: Finding[];
  /** The keys of findings that were looked for and are not there. Their open issues are closed. */
  cleared?: string[];
  proposals?: Proposal[];
  /** Any other writes. They come last, and only once every finding has its issue. */
  steps?: Step[];
  /** Up to 1,100 characters, which the step's next run is given if this one is applied in full. */
  memo?: string;
  /** Why the step failed, as a clause, where trying again would not help. The rest is still applied. */
  failed?: string;
}
