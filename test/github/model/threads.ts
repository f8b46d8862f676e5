import { diffCommits } from '../git/diff.js';
import { demand, demandVoice } from './access.js';
import type { Credential } from './accounts.js';
import { newPost, touch, type Post } from './posts.js';
import type { Pull } from './pulls.js';
import type { Repository } from './repository.js';
import type { Review } from './reviews.js';
import type { Node } from './world.js';

/** A comment as a review's `comments` parameter gives it. */
export interface DraftComment {
  path: string;
  body: string;
  line?: number;
  start_line?: number;
  side?: string;
  start_side?: string;
}

export interface ReviewComment extends Post {
  kind: 'PullRequestReviewComment';
  thread: ReviewThread;
  review: Review;
}

export interface ReviewThread extends Node, Omit<DraftComment, 'body'> {
  kind: 'PullRequestReviewThread';
  repo: Repository;
  pull: Pull;
  /** The commit that its lines are numbered in. */
  sha: string;
  resolved: boolean;
  comments: ReviewComment[];
}

export function addToThread(thread: ReviewThread, review: Review, by: Credential, body: string): void {
  const post = newPost('PullRequestReviewComment', thread.repo, by, body);
  const comment = thread.repo.world.register<ReviewComment>('PRRC', { ...post, thread, review });
  thread.comments.push(comment);
  review.comments.push(comment);
}

export function openThread(review: Review, by: Credential, { body, ...place }: DraftComment): void {
  const { repo, pull, sha } = review;
  const fields = { ...place, kind: 'PullRequestReviewThread' as const, repo, pull, sha, resolved: false, comments: [] };
  addToThread(repo.world.register<ReviewThread>('PRRT', fields), review, by, body);
}

export const threadsOf = (pull: Pull) => [
  ...new Set(pull.reviews.flatMap(({ comments }) => comments.map(({ thread }) => thread))),
];

export function setResolved(thread: ReviewThread, by: Credential, resolved: boolean): void {
  demandVoice(by, thread.repo, 'pull-requests');
  // An App needs to write contents too: github/gh-aw#35726.
  if (by.kind !== 'user' || by.account !== thread.pull.author) demand(by, thread.repo, 'contents', 'write');
  thread.resolved = resolved;
  touch(thread.pull);
}

/** Where a thread's lines are on the head. Undefined once any of them has changed, which makes it outdated. */
export function linesNow({ repo, pull, sha, path, line, start_line }: ReviewThread): [number, number] | undefined {
  if (line === undefined) return undefined;
  const first = start_line ?? line;
  const diff = diffCommits(repo.git, sha, pull.headSha).find((file) => (file.previousPath ?? file.path) === path);
  if (diff?.previousPath) return undefined;
  let [old, shift] = [0, 0];
  for (const text of diff?.patch?.split('\n') ?? []) {
    if (text.startsWith('@@')) old = Number(/-(\d+)/.exec(text)?.[1]);
    else if (text.startsWith(' ')) old++;
    else if (text.startsWith('-')) {
      if (old >= first && old <= line) return undefined;
      if (old++ < first) shift--;
    } else if (text.startsWith('+')) {
      if (old > first && old <= line) return undefined;
      if (old <= first) shift++;
    }
  }
  return [first + shift, line + shift];
}
