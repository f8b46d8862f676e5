import { Failure } from '../core/failure.js';
import type { GitHub } from './client.js';
import { ACTOR, type Actor, allNodes, loginOf, PAGE_INFO } from './connections.js';
import type { Ask, Sweep } from './sweep.js';

export interface Discussion {
  id: string;
  number: number;
  body: string;
  author: string;
  editor?: string;
}

interface Raw extends Pick<Discussion, 'id' | 'number' | 'body'> {
  author: Actor | null;
  editor: Actor | null;
}

const FIELDS = `id number body author ${ACTOR} editor ${ACTOR}`;

function discussionOf(raw: Raw): Discussion {
  return { ...raw, author: loginOf(raw.author), editor: raw.editor ? loginOf(raw.editor) : undefined };
}

export function discussionAsk(number: number): Ask {
  return { field: () => `discussion(number: ${number}) { ${FIELDS} }`, share: 1 / 100 };
}

export async function readDiscussion(sweep: Sweep, number: number): Promise<Discussion | undefined> {
  const [discussion] = await sweep.read<Raw | null>([discussionAsk(number)]);
  return discussion ? discussionOf(discussion) : undefined;
}

/** All of them, oldest first: GitHub cannot filter by author or text. */
export async function listDiscussions(github: GitHub): Promise<Discussion[]> {
  const field = `discussions(first: 100, after: $after, orderBy: { field: CREATED_AT, direction: ASC }) { ${PAGE_INFO} nodes { ${FIELDS} } }`;
  return (await allNodes<Raw>(github, field)).map(discussionOf);
}

export async function createDiscussion(
  github: GitHub,
  category: string,
  title: string,
  body: string,
): Promise<Discussion> {
  const { id, categories } = await github.query<{ id: string; categories: { nodes: { id: string; name: string }[] } }>(
    'id categories: discussionCategories(first: 25) { nodes { id name } }',
  );
  const chosen =
    categories.nodes.find(({ name }) => name.toLowerCase() === category.toLowerCase()) ?? categories.nodes[0];
  if (!chosen) throw new Failure('refused', 'Discussions have no category.', 'Create one.');
  const { created } = await github.graphql<{ created: { discussion: Raw } }>(
    `mutation($input: CreateDiscussionInput!) { created: createDiscussion(input: $input) { discussion { ${FIELDS} } } }`,
    { input: { repositoryId: id, categoryId: chosen.id, title, body } },
  );
  return discussionOf(created.discussion);
}

/** Replaces its `body`, adds a `comment`, or both, in one request. */
export async function writeDiscussion(
  github: GitHub,
  { id }: Discussion,
  texts: { body?: string; comment?: string },
): Promise<void> {
  const parts = [
    ['body', 'updateDiscussion', texts.body],
    ['comment', 'addDiscussionComment', texts.comment],
  ].filter((part): part is [string, string, string] => part[2] !== undefined);
  const fields = parts.map(
    ([name, field]) => `${field}(input: { discussionId: $id, body: $${name} }) { clientMutationId }`,
  );
  await github.graphql(
    `mutation($id: ID!, ${parts.map(([name]) => `$${name}: String!`).join(', ')}) { ${fields.join(' ')} }`,
    {
      id,
      ...texts,
    },
  );
}

export async function latestComments(
  github: GitHub,
  { number }: Discussion,
): Promise<{ author: string; body: string }[]> {
  const { discussion } = await github.query<{
    discussion: { comments: { nodes: Pick<Raw, 'author' | 'body'>[] } } | null;
  }>(`discussion(number: ${number}) { comments(last: 100) { nodes { body author ${ACTOR} } } }`);
  return (discussion?.comments.nodes ?? []).map(({ author, body }) => ({ author: loginOf(author), body }));
}
