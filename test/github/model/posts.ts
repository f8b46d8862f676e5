import type { Account, Credential } from './accounts.js';
import { checkLength } from './refusal.js';
import type { Repository } from './repository.js';
import type { Node } from './world.js';

/** Anything with an author and a body that can be edited. */
export interface Post extends Node {
  repo: Repository;
  author: Account;
  body: string;
  createdAt: number;
  updatedAt: number;
  editor?: Account;
  lastEditedAt?: number;
  /** Oldest first. The text as first posted joins them at the first edit. */
  revisions?: { editor: Account; editedAt: number; diff: string }[];
}

export function newPost<Kind extends string>(kind: Kind, repo: Repository, by: Credential, body: string) {
  checkLength(kind, 'body', body);
  const now = repo.world.clock.now();
  return { kind, repo, author: by.account, body, createdAt: now, updatedAt: now };
}

export function touch(post: Post): void {
  post.updatedAt = post.repo.world.clock.now();
}

/** Returns the `changes` of an `edited` event. Saving the same text is no edit. */
export function editBody(post: Post, by: Credential, body: string): { body?: { from: string } } {
  checkLength(post.kind, 'body', body);
  const from = post.body;
  if (body === from) return {};
  touch(post);
  post.revisions ??= [{ editor: post.author, editedAt: post.createdAt, diff: from }];
  post.revisions.push({ editor: by.account, editedAt: post.updatedAt, diff: body });
  Object.assign(post, { body, editor: by.account, lastEditedAt: post.updatedAt });
  return { body: { from } };
}
