import type { FileDiff } from '../../git/diff.js';
import { optionalTimestamp, timestamp } from '../../model/clock.js';
import { issuesClosedBy } from '../../model/closing.js';
import { askMergeState } from '../../model/mergeability.js';
import { pullCommits, pullFiles, type Pull } from '../../model/pulls.js';
import { latestByAuthor, opinions, reviewDecision, type Review } from '../../model/reviews.js';
import { queueMethod } from '../../model/rules.js';
import { positionOf, type Stack, stackOf, trunkOf } from '../../model/stacks.js';
import { threadsOf } from '../../model/threads.js';
import { connection, type Paging } from '../connection.js';
import { own, type Context, type Fields, type Resolvers } from '../resolver.js';
import { gitObject, rollupOf, type GitSource } from './git.js';
import { threadFields } from './issues.js';
import { postFields } from './posts.js';
import { refNamed } from './refs.js';
import { threadTypes } from './threads.js';
import { timelineItems } from './timeline.js';

const CHANGE_TYPES = {
  added: 'ADDED',
  removed: 'DELETED',
  modified: 'MODIFIED',
  renamed: 'RENAMED',
  changed: 'CHANGED',
};

function mergeStateOf(pull: Pull, { mergeStates }: Context) {
  const state = mergeStates.get(pull) ?? askMergeState(pull);
  mergeStates.set(pull, state);
  return state;
}

const PullRequest: Fields<Pull> = {
  ...threadFields,
  timelineItems,
  isDraft: (pull) => pull.draft,
  isCrossRepository: (pull) => pull.headRepo !== pull.repo,
  baseRefName: (pull) => pull.baseRef,
  baseRefOid: (pull) => pull.baseSha,
  baseRef: (pull) => refNamed(pull.repo, `refs/heads/${pull.baseRef}`),
  baseRepository: (pull) => pull.repo,
  headRefName: (pull) => pull.headRef,
  headRefOid: (pull) => pull.headSha,
  headRef: (pull) => refNamed(pull.headRepo, `refs/heads/${pull.headRef}`),
  headRepository: (pull) => pull.headRepo,
  headRepositoryOwner: (pull) => pull.headRepo.owner,

  merged: (pull) => pull.merge !== undefined,
  mergedAt: (pull) => optionalTimestamp(pull.merge?.at),
  mergedBy: (pull) => pull.merge?.by,
  mergeCommit: (pull) => gitObject(pull.repo, pull.merge?.sha),
  mergeStateStatus: (pull, _, context) => mergeStateOf(pull, context).toUpperCase(),
  mergeable(pull, _, context) {
    const state = mergeStateOf(pull, context);
    return state === 'unknown' ? 'UNKNOWN' : state === 'dirty' ? 'CONFLICTING' : 'MERGEABLE';
  },
  autoMergeRequest: () => null,
  stack: (pull) => stackOf(pull),
  stackEntry: (pull) => stackOf(pull) && { position: positionOf(pull, stackOf(pull)!) },
  isMergeQueueEnabled: (pull) => queueMethod(pull.repo, trunkOf(pull)) !== undefined,
  isInMergeQueue: (pull) => pull.repo.queue.some((entry) => entry.pull === pull),

  reviewDecision: (pull) => reviewDecision(pull),
  reviews(pull, args: Paging & { states?: string[] }) {
    const { states } = args;
    return connection(
      pull.reviews.filter((review) => !states || states.includes(review.state)),
      args,
    );
  },
  reviewThreads: (pull, args: Paging) => connection(threadsOf(pull), args),
  latestReviews: (pull, args: Paging) => connection(latestByAuthor(pull.reviews), args),
  latestOpinionatedReviews(pull, args: Paging & { writersOnly: boolean }) {
    const { writersOnly } = args;
    return connection(
      opinions(pull).filter((review) => review.counts || !writersOnly),
      args,
    );
  },

  commits(pull, args: Paging) {
    const commits = pullCommits(pull);
    return {
      ...connection(
        commits.slice(-250).map(({ sha }) => gitObject(pull.repo, sha)),
        args,
      ),
      totalCount: commits.length,
    };
  },
  files: (pull, args: Paging) => connection(pullFiles(pull).slice(0, 3000), args),
  changedFiles: (pull) => pullFiles(pull).length,
  additions: (pull) => pullFiles(pull).reduce((sum, file) => sum + file.additions, 0),
  deletions: (pull) => pullFiles(pull).reduce((sum, file) => sum + file.deletions, 0),
  statusCheckRollup: (pull) => rollupOf(pull.repo, pull.headSha),
  closingIssuesReferences: ({ repo, baseRef, body }, args: Paging) =>
    connection(baseRef === repo.defaultBranch ? issuesClosedBy(repo, body) : [], args),
};

const PullRequestReview: Fields<Review> = {
  ...postFields,
  ...own<Review>('state'),
  commit: (review) => gitObject(review.repo, review.sha),
  submittedAt: (review) => timestamp(review.createdAt),
  authorCanPushToRepository: (review) => review.counts,
  comments: (review, args: Paging) => connection(review.comments, args),
};

export const pullTypes: Resolvers = {
  PullRequest,
  PullRequestReview,
  ...threadTypes,
  PullRequestStack: {
    ...own<Stack>('number'),
    size: (stack: Stack) => stack.pulls.length,
    baseRefName: (stack: Stack) => stack.trunk,
  },
  PullRequestStackEntry: own<{ position: number }>('position'),
  PullRequestCommit: { commit: (commit: GitSource) => commit },
  PullRequestChangedFile: {
    ...own<FileDiff>('path', 'additions', 'deletions'),
    changeType: (file: FileDiff) => CHANGE_TYPES[file.status],
  },
};
