import type { GitHub } from './client.js';
import { ACTOR, type Actor, loginOf } from './connections.js';

export interface Review {
  author: string;
  body: string;
  comments: { path: string; line: number | null; body: string }[];
}

export interface CheckOutput {
  name: string;
  said: string;
}

interface RawReview extends Omit<Review, 'author' | 'comments'> {
  id: string;
  author: Actor | null;
  comments: { nodes: Review['comments'] };
}

type RawCheck = Partial<Record<'name' | 'title' | 'summary' | 'text' | 'context' | 'description', string | null>>;

/** Some of a pull request's reviews. Replies to their comments belong to other reviews, and so are not among them. */
export async function readReviews(github: GitHub, pull: number, ids: readonly string[]): Promise<Review[]> {
  const { pullRequest } = await github.query<{ pullRequest: { reviews: { nodes: RawReview[] } } | null }>(
    `pullRequest(number: ${pull}) { reviews: latestOpinionatedReviews(first: 100, writersOnly: true) { nodes {
      id author ${ACTOR} body comments(first: 100) { nodes { path line: originalLine body } } } } }`,
  );
  return (pullRequest?.reviews.nodes ?? [])
    .filter(({ id }) => ids.includes(id))
    .map(({ author, body, comments }) => ({ author: loginOf(author), body, comments: comments.nodes }));
}

/** What some of a commit's checks and statuses say of themselves. */
export async function readCheckOutput(
  github: GitHub,
  commit: string,
  names: readonly string[],
): Promise<CheckOutput[]> {
  const { object } = await github.query<{
    object: { statusCheckRollup: { contexts: { nodes: RawCheck[] } } | null } | null;
  }>(
    `object(expression: $commit) { ... on Commit { statusCheckRollup { contexts(first: 100) { nodes {
      ... on StatusContext { context description } ... on CheckRun { name title summary text } } } } } }`,
    { commit },
  );
  return (object?.statusCheckRollup?.contexts.nodes ?? [])
    .map(({ name, context, title, summary, text, description }) => ({
      name: name ?? context ?? '',
      said: [title, summary, text, description].filter(Boolean).join('\n\n'),
    }))
    .filter(({ name }) => names.includes(name));
}
