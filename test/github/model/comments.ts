import { demandEdit, demandVoice } from './access.js';
import type { Credential } from './accounts.js';
import { scopeOf, type Item } from './issues.js';
import { editBody, newPost, touch, type Post } from './posts.js';
import { invalid } from './refusal.js';

export interface Comment extends Post {
  kind: 'IssueComment';
  item: Item;
}

export function addComment(item: Item, by: Credential, body: string): Comment {
  demandVoice(by, item.repo, scopeOf(item));
  checkNotBlank(body);
  const comment = item.repo.world.register<Comment>('IC', { ...newPost('IssueComment', item.repo, by, body), item });
  item.comments.push(comment);
  item.repo.comments.push(comment);
  announce(comment, by, 'created');
  return comment;
}

export function editComment(comment: Comment, by: Credential, body: string): void {
  demandEdit(by, comment.repo, scopeOf(comment.item), comment.author);
  checkNotBlank(body);
  const changes = editBody(comment, by, body);
  if (changes.body) announce(comment, by, 'edited', { changes });
}

export function deleteComment(comment: Comment, by: Credential): void {
  demandEdit(by, comment.repo, scopeOf(comment.item), comment.author);
  for (const list of [comment.item.comments, comment.repo.comments]) list.splice(list.indexOf(comment), 1);
  comment.repo.world.nodes.delete(comment.nodeId);
  announce(comment, by, 'deleted');
}

function checkNotBlank(body: string): void {
  if (body.trim() === '')
    invalid('IssueComment', { code: 'unprocessable', field: 'data', message: 'Body cannot be blank' });
}

function announce(comment: Comment, by: Credential, action: string, extra?: object): void {
  touch(comment.item);
  comment.repo.world.raise({ name: 'issue_comment', action, repo: comment.repo, by, comment, extra });
}
