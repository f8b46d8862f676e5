import { can, demand } from '../../model/access.js';
import type { Credential } from '../../model/accounts.js';
import { addComment, deleteComment, editComment } from '../../model/comments.js';
import { notFound } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { ordered, updatedSince } from '../paging.js';
import { REPO, route } from '../route.js';
import { commentShape } from '../shapes/issues.js';

const COMMENT = `${REPO}/issues/comments/{comment_id}` as const;

function demandRead(repo: Repository, by: Credential): void {
  if (!can(by, repo, 'pull-requests', 'read')) demand(by, repo, 'issues', 'read');
}

const commentWithId = (repo: Repository, id: number) =>
  repo.comments.find((comment) => comment.id === id) ?? notFound();

export const commentRoutes = [
  route(`GET ${REPO}/issues/comments`, 'metadata:read', ({ repo, by, query: { since, sort, direction }, page }) => {
    demandRead(repo, by);
    // `direction` is ignored without `sort`.
    const comments = ordered(
      updatedSince(repo.comments, since),
      sort ?? 'created',
      sort ? (direction ?? 'desc') : 'asc',
    );
    return page(comments).map(commentShape);
  }),

  route(`GET ${REPO}/issues/{issue_number}/comments`, 'metadata:read', ({ repo, by, path, query, page }) => {
    demandRead(repo, by);
    return page(updatedSince(repo.item(path.issue_number).comments, query.since)).map(commentShape);
  }),

  route(`POST ${REPO}/issues/{issue_number}/comments`, 'metadata:read', ({ repo, by, path, body }) =>
    commentShape(addComment(repo.item(path.issue_number), by, body.body)),
  ),

  route(`GET ${COMMENT}`, 'metadata:read', ({ repo, by, path }) => {
    demandRead(repo, by);
    return commentShape(commentWithId(repo, path.comment_id));
  }),

  route(`PATCH ${COMMENT}`, 'metadata:read', ({ repo, by, path, body }) => {
    const comment = commentWithId(repo, path.comment_id);
    editComment(comment, by, body.body);
    return commentShape(comment);
  }),

  route(`DELETE ${COMMENT}`, 'metadata:read', ({ repo, by, path }) =>
    deleteComment(commentWithId(repo, path.comment_id), by),
  ),
];
