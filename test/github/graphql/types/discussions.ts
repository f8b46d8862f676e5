import { optionalTimestamp } from '../../model/clock.js';
import type { Category, Discussion, DiscussionComment } from '../../model/discussions.js';
import { connection, type Paging } from '../connection.js';
import { own, type Fields, type Resolvers } from '../resolver.js';
import { nodeFields, postFields } from './posts.js';

const urlOf = ({ repo, number }: Discussion) => `${repo.htmlUrl}/discussions/${number}`;

const discussionFields: Fields<Discussion> = {
  ...postFields,
  ...own<Discussion>('number', 'title', 'category'),
  url: urlOf,
  closed: ({ closedAt }) => closedAt !== undefined,
  closedAt: ({ closedAt }) => optionalTimestamp(closedAt),
  locked: ({ locked }) => locked === true,
  comments: ({ comments }, args: Paging) => connection(comments, args),
};

const commentFields: Fields<DiscussionComment> = {
  ...postFields,
  ...own<DiscussionComment>('discussion'),
  url: ({ discussion, id }) => `${urlOf(discussion)}#discussioncomment-${id}`,
};

export const discussionTypes: Resolvers = {
  Discussion: discussionFields,
  DiscussionComment: commentFields,
  DiscussionCategory: {
    ...nodeFields,
    ...own<Category>('name', 'slug'),
    isAnswerable: ({ slug }: Category) => slug === 'q-a',
  },
};
