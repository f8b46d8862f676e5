import { NO_SHA } from '../../git/bare.js';
import { isAncestor } from '../../git/history.js';
import { demand, demandEdit } from '../../model/access.js';
import { addComment } from '../../model/comments.js';
import {
  addDiscussionComment,
  createDiscussion,
  deleteDiscussionPost,
  editDiscussionPost,
} from '../../model/discussions.js';
import type { Category, Discussion, DiscussionComment } from '../../model/discussions.js';
import { checkTitle, editItem, type Item } from '../../model/issues.js';
import { dequeue, enqueue } from '../../model/merge-queue.js';
import type { Pull } from '../../model/pulls.js';
import { updateRefs } from '../../model/pushes.js';
import { checkLength, notFound, NotModelled, Refusal } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { queueMethod } from '../../model/rules.js';
import { stackOf } from '../../model/stacks.js';
import type { World } from '../../model/world.js';
import { nodeWithId, own, type Context, type Fields, type Resolvers } from '../resolver.js';
import { threadMutations } from './threads.js';

type RefInput = { name: string; afterOid: string; beforeOid?: string | null; force?: boolean };

const discussionWithId = (world: World, id: string) => nodeWithId<Discussion>(world, id, 'Discussion');
const commentWithId = (world: World, id: string) => nodeWithId<DiscussionComment>(world, id, 'DiscussionComment');

function setClosed({ discussionId }: { discussionId: string }, { world, by }: Context, closedAt?: number) {
  const discussion = discussionWithId(world, discussionId);
  editDiscussionPost(discussion, by);
  return { discussion: Object.assign(discussion, { closedAt }) };
}

function readRefUpdate(repo: Repository, { name: ref, afterOid, beforeOid, force }: RefInput) {
  const [before, after] = [repo.git.refs.get(ref), afterOid === NO_SHA ? undefined : afterOid];
  if (beforeOid && beforeOid !== (before ?? NO_SHA))
    throw new Refusal(422, `${ref} is at ${before ?? NO_SHA} but expected ${beforeOid}`);
  const bothCommits = before && after && [before, after].every((sha) => repo.git.typeOf(sha) === 'commit');
  if (!force && bothCommits && !isAncestor(repo.git, before, after))
    throw new Refusal(422, `Update of ${ref} is not a fast forward`);
  return { ref, before, after };
}

/** Each takes the mutation's `input` and returns its payload. */
const mutations: Record<string, (input: never, context: Context) => object> = {
  ...threadMutations,

  createDiscussion(input: { repositoryId: string; categoryId: string; title: string; body: string }, { world, by }) {
    const repo = nodeWithId<Repository>(world, input.repositoryId, 'Repository');
    const category = nodeWithId<Category>(world, input.categoryId, 'DiscussionCategory');
    if (category.repo !== repo)
      notFound(`Could not resolve to a DiscussionCategory with the id of '${input.categoryId}'.`);
    return { discussion: createDiscussion(category, by, input.title, input.body) };
  },

  updateDiscussion(input: { discussionId: string; title?: string; body?: string; categoryId?: string }, { world, by }) {
    const discussion = discussionWithId(world, input.discussionId);
    const title = input.title ?? discussion.title;
    const category = nodeWithId<Category>(world, input.categoryId ?? discussion.category.nodeId, 'DiscussionCategory');
    checkTitle('Discussion', title);
    editDiscussionPost(discussion, by, input.body);
    return { discussion: Object.assign(discussion, { title, category }) };
  },

  closeDiscussion: (input: { discussionId: string }, context) => setClosed(input, context, context.world.clock.now()),

  reopenDiscussion: (input: { discussionId: string }, context) => setClosed(input, context),

  lockLockable({ lockableId }: { lockableId: string }, { world, by }) {
    const discussion = discussionWithId(world, lockableId);
    demand(by, discussion.repo, 'discussions', 'write');
    discussion.locked = true;
    return {};
  },

  deleteDiscussion({ id }: { id: string }, { world, by }) {
    const discussion = discussionWithId(world, id);
    deleteDiscussionPost(discussion, by);
    return { discussion };
  },

  addDiscussionComment(input: { discussionId: string; body: string; replyToId?: string }, { world, by }) {
    if (input.replyToId) throw new NotModelled('replies to discussion comments');
    return { comment: addDiscussionComment(discussionWithId(world, input.discussionId), by, input.body) };
  },

  updateDiscussionComment({ commentId, body }: { commentId: string; body: string }, { world, by }) {
    const comment = commentWithId(world, commentId);
    editDiscussionPost(comment, by, body);
    return { comment };
  },

  deleteDiscussionComment({ id }: { id: string }, { world, by }) {
    const comment = commentWithId(world, id);
    deleteDiscussionPost(comment, by);
    return { comment };
  },

  updateIssue({ id, body, ...rest }: { id: string; body: string }, { world, by }) {
    if (Object.keys(rest).length > 0) throw new NotModelled('updating more of an issue than its body');
    const issue = nodeWithId<Item>(world, id, 'Issue');
    demandEdit(by, issue.repo, 'issues', issue.author);
    checkLength('Issue', 'body', body);
    editItem(issue, by, { body });
    return { issue };
  },

  addComment({ subjectId, body }: { subjectId: string; body: string }, { world, by }) {
    const subject = nodeWithId<Item>(world, subjectId, 'Issue', 'PullRequest');
    return { subject, commentEdge: { node: addComment(subject, by, body), cursor: '' } };
  },

  enqueuePullRequest(input: { pullRequestId: string; expectedHeadOid?: string }, { world, by }) {
    const pull = nodeWithId<Pull>(world, input.pullRequestId, 'PullRequest');
    if (stackOf(pull))
      throw new Refusal(422, 'A stacked pull request must be enqueued by the asynchronous merge endpoint.');
    if (!queueMethod(pull.repo, pull.baseRef)) throw new Refusal(422, 'The base branch has no merge queue.');
    enqueue(pull, by, input.expectedHeadOid ?? pull.headSha);
    return {};
  },

  dequeuePullRequest({ id }: { id: string }, { world, by }) {
    dequeue(nodeWithId<Pull>(world, id, 'PullRequest'), by);
    return {};
  },

  updateRefs({ repositoryId, refUpdates }: { repositoryId: string; refUpdates: RefInput[] }, { world, by }) {
    const repo = nodeWithId<Repository>(world, repositoryId, 'Repository');
    demand(by, repo, 'contents', 'write');
    updateRefs(
      repo,
      by,
      refUpdates.map((update) => readRefUpdate(repo, update)),
    );
    return {};
  },
};

const Mutation: Fields<undefined> = {};
export const mutationTypes: Resolvers = { Mutation };

for (const [name, mutate] of Object.entries(mutations)) {
  Mutation[name] = (_, { input }: { input: { clientMutationId?: string } }, context) => ({
    clientMutationId: input.clientMutationId,
    ...mutate(input as never, context),
  });
  const payload = `${name.charAt(0).toUpperCase()}${name.slice(1)}Payload`;
  mutationTypes[payload] = own<Record<string, unknown>>(
    'clientMutationId',
    'discussion',
    'issue',
    'comment',
    'subject',
    'commentEdge',
  );
}
