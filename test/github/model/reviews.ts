import { demandVoice, hasRole } from './access.js';
import type { Credential } from './accounts.js';
import { newPost, touch, type Post } from './posts.js';
import { pullFiles, type Pull } from './pulls.js';
import { Refusal } from './refusal.js';
import { requiredReviews, rulesFor, type BranchRule } from './rules.js';
import { trunkOf } from './stacks.js';
import { addToThread, openThread, type DraftComment, type ReviewComment, type ReviewThread } from './threads.js';

export interface Review extends Post {
  kind: 'PullRequestReview';
  pull: Pull;
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'DISMISSED';
  sha: string;
  /** Whether its author could write when they gave it. */
  counts: boolean;
  comments: ReviewComment[];
}

const STATES = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' } as const;

export function addReview(
  pull: Pull,
  by: Credential,
  event: keyof typeof STATES,
  body: string,
  sha = pull.headSha,
  comments: DraftComment[] = [],
): Review {
  const { repo } = pull;
  const refuse = (why: string) => {
    throw new Refusal(422, 'Unprocessable Entity', { errors: [why] });
  };
  demandVoice(by, repo, 'pull-requests');
  if (event !== 'COMMENT' && by.account === pull.author) {
    refuse(`Review Can not ${event === 'APPROVE' ? 'approve' : 'request changes on'} your own pull request`);
  }
  if (event === 'APPROVE' && by.kind === 'actions' && !repo.world.settings.actionsMayOpenPulls) {
    refuse('GitHub Actions is not permitted to approve pull requests.');
  }
  if (event !== 'APPROVE' && body === '') refuse('Review body is required');
  if (repo.git.typeOf(sha) !== 'commit') refuse('The commitOID is not part of the pull request');
  if (comments.some(({ path }) => !pullFiles(pull).some((file) => file.path === path)))
    refuse('Path could not be resolved');
  return submit(pull, by, STATES[event], body, sha, (review) => {
    for (const comment of comments) openThread(review, by, comment);
  });
}

/** A reply is a review of its own, with no text. */
export function addReply(thread: ReviewThread, by: Credential, body: string): void {
  demandVoice(by, thread.repo, 'pull-requests');
  submit(thread.pull, by, 'COMMENTED', '', thread.pull.headSha, (review) => addToThread(thread, review, by, body));
}

function submit(
  pull: Pull,
  by: Credential,
  state: Review['state'],
  body: string,
  sha: string,
  fill: (review: Review) => void,
): Review {
  const { repo } = pull;
  const counts = by.kind !== 'user' || hasRole(repo, by.account, 'write');
  const post = newPost('PullRequestReview', repo, by, body);
  const review = repo.world.register<Review>('PRR', { ...post, pull, state, sha, counts, comments: [] });
  fill(review);
  pull.reviews.push(review);
  touch(pull);
  repo.world.raise({ name: 'pull_request_review', action: 'submitted', repo, by, pull, review });
  return review;
}

export const latestByAuthor = (reviews: Review[]) => [
  ...new Map(reviews.map((review) => [review.author, review])).values(),
];

/** A comment does not replace an opinion; a dismissal removes it. */
export function opinions(pull: Pull): Review[] {
  return latestByAuthor(pull.reviews.filter(({ state }) => state !== 'COMMENTED')).filter(
    ({ state }) => state !== 'DISMISSED',
  );
}

/** Null where the base requires no review, unless a writer has asked for changes. */
export function reviewDecision(pull: Pull, rules: BranchRule[] = rulesFor(pull.repo, trunkOf(pull))) {
  const states = opinions(pull).flatMap((review) => (review.counts ? [review.state] : []));
  const required = requiredReviews(rules);
  if (states.includes('CHANGES_REQUESTED')) return 'CHANGES_REQUESTED';
  if (!required) return null;
  return states.length >= required ? 'APPROVED' : 'REVIEW_REQUIRED';
}

export function dismissStaleReviews(pull: Pull): void {
  if (!rulesFor(pull.repo, trunkOf(pull)).some((rule) => rule.dismissStaleReviews)) return;
  for (const review of pull.reviews) if (review.state === 'APPROVED') review.state = 'DISMISSED';
}
