import type { Aim } from '../reaim/aim.js';
import type { Tolerance } from '../risk/levels.js';
import type { Sizing } from './history.js';

/** A commit kept under `refs/plate/results/` until its turn comes. */
export interface Saved {
  head: string;
  tree: string;
  base: string;
  on: string;
  /** The branch head that it was made from and will replace. */
  replaces?: string;
  /** Its agent had not finished, so it is continued, never merely tested. */
  unfinished?: boolean;
  /** GitHub made its commits, so they are signed. */
  signed?: boolean;
}

/** What is wrong with an open pull request. */
export interface Trouble {
  cause: 'conflict' | 'tests' | 'ci' | 'review';
  why: string;
  /** The reviews, or the red head, that get one repair each. */
  keys: string[];
}

/** The repair of an open pull request whose head is `head`. Its work so far is the item's `saved`. */
export interface Repair extends Trouble {
  head: string;
  /** The commit that it goes on top of: that head, or a restack of it. */
  top: string;
  /** The commit that the whole pull request is proved against, and its branch. */
  base: string;
  on: string;
  conflicts?: string[];
  /** The commit that holds what reviewers or CI said. */
  notes?: string;
  /** It was proved on an earlier head, and only needs testing on this one. */
  moved?: boolean;
}

/** A person's choice for a pull request that was closed, until it is carried out. */
export interface Closure {
  key: string;
  choice: 'reopen' | 'rebuild' | 'drop' | 'landed';
}

/** What an agent cannot go on without. The text is the agent's own, so it is quoted wherever it is shown. */
export interface Blocked {
  question: string;
  options: string[];
  context: string;
}

export interface Answer {
  question: string;
  answer: string;
}

/** What GitHub itself cannot tell us about a Trace or Feature that is under way. */
export interface Item extends Sizing {
  epic: number;
  attempts: number;
  tokens: number;
  /** The `risk` input of the run that admitted it. */
  tolerance?: Tolerance;
  /** Recorded before the first push, so that its pull request is found after the branch has gone. */
  branch?: string;
  /** A digest of the scenarios that its agent was last given. */
  built?: string;
  saved?: Saved;
  /** The latest trees on which the engine saw the tests pass. */
  passed?: string[];
  /** Why the last attempt fell short, and the tree that it left, if any. With `review`, only a person can judge it. */
  failed?: { reason: string; tree?: string; review?: boolean };
  /** The commit that holds its evidence and usage. */
  dossier?: string;
  /** A commit that does not apply cleanly to another. */
  conflict?: { head: string; onto: string };
  repair?: Repair;
  /** The reviews, red heads and workflow runs that have had their one try. */
  tried?: string[];
  /** The head that was handed to the merge queue. */
  queued?: string;
  closed?: Closure;
  /** An ended pull request that a new one is to follow, and its head if it is to be built again. */
  superseded?: number;
  discarded?: string;
  /** On a Feature: a digest of the chain that GitHub would not link into a native stack. */
  unlinked?: string;
  parked?: { reason: string; fix: string };
  blocked?: Blocked;
  /** What building it showed about the plan, for the briefs of later Traces. */
  revealed?: string[];
  /** What people have answered, for its brief and, on a Feature, for those of its Traces. */
  answers?: Answer[];
  /** On a Feature: the Traces whose findings a re-aim has weighed, and its outcome until the issues show that. */
  aimed?: Record<number, string>;
  aim?: Aim;
  /** Its last review or re-aim did not finish. */
  missed?: boolean;
  /** On a Trace that a re-aim opened: the key by which that re-aim knows it. */
  made?: string;
  /** The Task issue that hands it to a person. */
  task?: number;
}
