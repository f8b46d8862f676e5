import { demandEdit, demandVoice, hasRole } from './access.js';
import type { Credential } from './accounts.js';
import { checkTitle } from './issues.js';
import { editBody, newPost, touch, type Post } from './posts.js';
import { forbidden, Refusal } from './refusal.js';
import type { Repository } from './repository.js';
import type { Node } from './world.js';

export interface Category extends Node {
  kind: 'DiscussionCategory';
  repo: Repository;
  name: string;
  slug: string;
}

export interface Discussion extends Post {
  kind: 'Discussion';
  number: number;
  title: string;
  category: Category;
  closedAt?: number;
  locked?: boolean;
  comments: DiscussionComment[];
}

export interface DiscussionComment extends Post {
  kind: 'DiscussionComment';
  discussion: Discussion;
}

export function defaultCategories(repo: Repository): Category[] {
  return ['Announcements', 'General', 'Ideas', 'Polls', 'Q&A', 'Show and tell'].map((name) => {
    const slug = name.toLowerCase().replace(/\W+/g, '-');
    return repo.world.register<Category>('DIC', { kind: 'DiscussionCategory', repo, name, slug });
  });
}

function demandDiscussions(repo: Repository, by: Credential): void {
  if (!repo.world.settings.discussions) forbidden(by);
  demandVoice(by, repo, 'discussions');
}

function demandUnlocked({ repo, locked }: Discussion, by: Credential): void {
  const exempt = by.kind === 'user' ? hasRole(repo, by.account, 'write') : repo.world.settings.botsWriteWhenLocked;
  if (locked && !exempt) forbidden(by);
}

function checkNotBlank(body: string | undefined): void {
  if (body?.trim() === '') throw new Refusal(422, "Body can't be blank");
}

export function createDiscussion(category: Category, by: Credential, title: string, body: string): Discussion {
  const { repo } = category;
  demandDiscussions(repo, by);
  if (category.slug === 'announcements' && by.kind === 'user' && !hasRole(repo, by.account, 'maintain')) forbidden(by);
  checkTitle('Discussion', title);
  checkNotBlank(body);
  const post = newPost('Discussion', repo, by, body);
  const discussion = repo.world.register<Discussion>('D', {
    ...post,
    number: ++repo.lastNumber,
    title,
    category,
    comments: [],
  });
  repo.discussions.push(discussion);
  return discussion;
}

export function editDiscussionPost(post: Discussion | DiscussionComment, by: Credential, body?: string): void {
  demandDiscussions(post.repo, by);
  demandEdit(by, post.repo, 'discussions', post.author);
  demandUnlocked(post.kind === 'Discussion' ? post : post.discussion, by);
  checkNotBlank(body);
  editBody(post, by, body ?? post.body);
  touch(post);
}

export function deleteDiscussionPost(post: Discussion | DiscussionComment, by: Credential): void {
  demandDiscussions(post.repo, by);
  demandEdit(by, post.repo, 'discussions', post.author);
  const list: Post[] = post.kind === 'Discussion' ? post.repo.discussions : post.discussion.comments;
  list.splice(list.indexOf(post), 1);
  for (const gone of [post, ...(post.kind === 'Discussion' ? post.comments : [])])
    post.repo.world.nodes.delete(gone.nodeId);
}

export function addDiscussionComment(discussion: Discussion, by: Credential, body: string): DiscussionComment {
  const { repo } = discussion;
  demandDiscussions(repo, by);
  demandUnlocked(discussion, by);
  checkNotBlank(body);
  const comment = repo.world.register<DiscussionComment>('DC', {
    ...newPost('DiscussionComment', repo, by, body),
    discussion,
  });
  discussion.comments.push(comment);
  touch(discussion);
  return comment;
}
