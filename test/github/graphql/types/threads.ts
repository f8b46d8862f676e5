import { addReply } from '../../model/reviews.js';
import { linesNow, setResolved, type ReviewComment, type ReviewThread } from '../../model/threads.js';
import type { World } from '../../model/world.js';
import { connection, type Paging } from '../connection.js';
import { nodeWithId, own, type Context, type Fields, type Resolvers } from '../resolver.js';
import { gitObject } from './git.js';
import { postFields } from './posts.js';

const PullRequestReviewThread: Fields<ReviewThread> = {
  ...own<ReviewThread>('path'),
  id: (thread) => thread.nodeId,
  isResolved: (thread) => thread.resolved,
  isOutdated: (thread) => thread.line !== undefined && !linesNow(thread),
  line: (thread) => linesNow(thread)?.[1],
  startLine: (thread) => thread.start_line && linesNow(thread)?.[0],
  originalLine: (thread) => thread.line,
  originalStartLine: (thread) => thread.start_line,
  diffSide: (thread) => thread.side ?? 'RIGHT',
  startDiffSide: (thread) => thread.start_line && (thread.start_side ?? thread.side ?? 'RIGHT'),
  comments: (thread, args: Paging) => connection(thread.comments, args),
};

const PullRequestReviewComment: Fields<ReviewComment> = {
  ...postFields,
  path: ({ thread }) => thread.path,
  originalLine: ({ thread }) => thread.line,
  originalCommit: ({ repo, thread }) => gitObject(repo, thread.sha),
  pullRequestReview: ({ review }) => review,
  state: () => 'SUBMITTED',
};

export const threadTypes: Resolvers = { PullRequestReviewThread, PullRequestReviewComment };

const threadWithId = (world: World, id: string) => nodeWithId<ReviewThread>(world, id, 'PullRequestReviewThread');

const resolving =
  (resolved: boolean) =>
  ({ threadId }: { threadId: string }, { world, by }: Context) => {
    setResolved(threadWithId(world, threadId), by, resolved);
    return {};
  };

export const threadMutations = {
  resolveReviewThread: resolving(true),
  unresolveReviewThread: resolving(false),
  addPullRequestReviewThreadReply(input: { pullRequestReviewThreadId: string; body: string }, { world, by }: Context) {
    const thread = threadWithId(world, input.pullRequestReviewThreadId);
    addReply(thread, by, input.body);
    return { comment: thread.comments.at(-1) };
  },
};
