import type { ChangedFile } from '../risk/diff.js';
import type { Instant } from '../time.js';
import type { Commit } from './branches.js';

export const VERIFY_STATUS = 'plate/verify';

export type CheckState = 'passed' | 'pending' | 'failed' | 'held';

/** A check run or commit status by its name, or a workflow run by its file's path. */
export interface Check {
  name: string;
  state: CheckState;
  /** The workflow run that it is, or is part of. */
  run?: number;
}

export interface WorkflowRun extends Check {
  id: number;
  event: string;
  attempt: number;
}

interface PullBase {
  number: number;
  author: string;
  branch: string;
  base: string;
  labels: string[];
}

export interface EndedPull extends PullBase {
  head: string;
  /** Absent when it was closed without merging. */
  mergedAt?: Instant;
  closedAt?: Instant;
  size?: { lines: number; files: number };
}

export interface OpenPull extends PullBase {
  head: Commit;
  draft: boolean;
  /** The commit that it branched from. */
  fork?: Commit;
  /** Whether its base has commits that it lacks. */
  lacksBase: boolean;
  /** Its oldest hundred, with the Traces that their trailers name. */
  commits: { oid: string; traces: number[] }[];
  /** The native stack that it is in. */
  native?: { number: number; trunk: string };
  /** Present where it must merge through a queue. */
  queue?: 'required' | 'entered';
  /** The Feature and Epic that our lines in its body close. Absent when the body is not ours. */
  completes?: number[];
  /** What the marker of a procedure's proposal says, if its body has one. */
  proposed?: { risk?: string };
  /** Both names of each rename. Absent when GitHub cannot list them all. */
  paths?: string[];
  /** By their new names. Absent when `paths` is. */
  files?: ChangedFile[];
  /** Absent when GitHub cannot list them all. */
  ci?: { checks: Check[]; runs: WorkflowRun[] };
  /** Each writer's latest verdict. */
  reviews: { id: string; approved: boolean; commit?: string }[];
  reviewRequired: boolean;
  mergeState: 'ready' | 'unknown' | 'conflicting' | 'behind' | 'blocked';
}

/** What the final target's rulesets and classic protection ask for. */
export interface Rules {
  approvals: number;
  dismissStale: boolean;
  checks: string[];
  signatures: boolean;
  mergeMethod: 'merge' | 'squash' | 'rebase';
}
