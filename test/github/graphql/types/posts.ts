import { associationOf } from '../../model/access.js';
import { optionalTimestamp, timestamp } from '../../model/clock.js';
import type { Post } from '../../model/posts.js';
import type { Node } from '../../model/world.js';
import { connection, type Paging } from '../connection.js';
import { own, type Fields } from '../resolver.js';

export const nodeFields: Fields<Node> = {
  id: (node) => node.nodeId,
  databaseId: (node) => node.id,
  fullDatabaseId: (node) => String(node.id),
};

export const postFields: Fields<Post> = {
  ...nodeFields,
  ...own<Post>('body', 'author', 'editor'),
  repository: (post) => post.repo,
  authorAssociation: (post) => associationOf(post.repo, post.author),
  viewerDidAuthor: (post, _, { by }) => post.author === by.account,
  createdAt: (post) => timestamp(post.createdAt),
  updatedAt: (post) => timestamp(post.updatedAt),
  lastEditedAt: (post) => optionalTimestamp(post.lastEditedAt),
  // Newest first, and GitHub keeps a hundred.
  userContentEdits: (post, args: Paging) => connection((post.revisions ?? []).toReversed().slice(0, 100), args),
};

type Revision = NonNullable<Post['revisions']>[number];

export const UserContentEdit: Fields<Revision> = {
  ...own<Revision>('editor', 'diff'),
  editedAt: (revision) => timestamp(revision.editedAt),
};
