import type { Step } from '../effects.js';

/** Something that a person should know. It becomes one issue, which later runs update. */
export interface Finding {
  /** The same in every run for as long as it is the same problem, whichever procedure finds it. */
  key: string;
  title: string;
  /** Markdown, in which other people's text is already quoted. */
  body: string;
  labels: string[];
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
}

/** What one step of a procedure found and would do. The runner decides whether any of it is applied. */
export interface Outcome {
  /** Sentences for the run's comment. */
  report: string[];
  findings?: Finding[];
  proposals?: Proposal[];
  /** Any other writes. */
  steps?: Step[];
}
