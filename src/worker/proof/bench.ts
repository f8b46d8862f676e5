import type { Exit } from '../process.js';

/** Where proof runs a repository's code. Once anything has run in a checkout, all that is in it is hostile. */
export interface Bench {
  /** A folder of ours that the repository's code cannot write to. */
  readonly scratch: string;
  /** A fresh checkout of a commit in the repository at `source`. */
  checkOut(source: string, commit: string): Promise<string>;
  /** Runs the default branch's setup command, if there is one. */
  setUp(checkout: string): Promise<Exit | undefined>;
  /** Runs a shell command with some more variables. Any exit code is an answer; being stopped throws. */
  run(checkout: string, command: string, variables?: Record<string, string>): Promise<Exit>;
}
