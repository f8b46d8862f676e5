import { commitsBetween, isAncestor } from '../git/history.js';
import type { Account } from './accounts.js';
import type { GitHubEvent } from './events.js';
import type { Label } from './labels.js';
import { type Pull, pullCommits } from './pulls.js';
import type { RefUpdate } from './pushes.js';

/** The kinds of a pull request's timeline items that are modelled, by their `itemTypes`. */
export const TIMELINE_KINDS = {
  LABELED_EVENT: 'LabeledEvent',
  BASE_REF_CHANGED_EVENT: 'BaseRefChangedEvent',
  REOPENED_EVENT: 'ReopenedEvent',
  PULL_REQUEST_COMMIT: 'PullRequestCommit',
  HEAD_REF_FORCE_PUSHED_EVENT: 'HeadRefForcePushedEvent',
  REMOVED_FROM_MERGE_QUEUE_EVENT: 'RemovedFromMergeQueueEvent',
} as const;

export interface TimelineItem {
  kind: (typeof TIMELINE_KINDS)[keyof typeof TIMELINE_KINDS];
  at: number;
  actor?: Account;
  label?: Label;
  /** Of a commit. */
  sha?: string;
}

/** A branch that moved, and who moved it. */
export interface Activity extends RefUpdate {
  id: number;
  at: number;
  actor: Account;
}

export function addToTimeline(pull: Pull, item: Omit<TimelineItem, 'at'>): void {
  (pull.timeline ??= []).push({ ...item, at: pull.repo.world.clock.now() });
}

/** Keeps the timelines of pull requests and the activity of repositories. */
export function keepHistory(event: GitHubEvent): void {
  const { repo, action } = event;
  const actor = event.by.account;
  if (event.name === 'push' && event.update.ref.startsWith('refs/heads/'))
    repo.activity.push({ ...event.update, id: repo.activity.length + 1, at: repo.world.clock.now(), actor });
  if (event.name !== 'pull_request') return;
  const { pull, label } = event;
  const { before, changes } = (event.extra ?? {}) as { before?: string; changes?: { base?: object } };
  const commits =
    action === 'opened' ? pullCommits(pull) : before ? commitsBetween(repo.git, before, pull.headSha) : [];
  for (const { sha } of commits) addToTimeline(pull, { kind: 'PullRequestCommit', sha });
  if (before && !isAncestor(repo.git, before, pull.headSha))
    addToTimeline(pull, { kind: 'HeadRefForcePushedEvent', actor });
  if (action === 'labeled') addToTimeline(pull, { kind: 'LabeledEvent', actor, label });
  if (action === 'reopened') addToTimeline(pull, { kind: 'ReopenedEvent', actor });
  if (changes?.base) addToTimeline(pull, { kind: 'BaseRefChangedEvent', actor });
}
