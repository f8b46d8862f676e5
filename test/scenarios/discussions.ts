import type { Actor } from '../github/index.js';
import type { Story } from './story.js';

export const dropLedgerRef = ({ github }: Story) =>
  github.admin.rest('DELETE /repos/{owner}/{repo}/git/refs/{ref}', { ref: 'plate/ledger' });

export const editDiscussion = ({ github }: Story, body: string) =>
  github.admin.graphql(
    'mutation($input: UpdateDiscussionInput!) { updateDiscussion(input: $input) { clientMutationId } }',
    {
      input: { discussionId: github.admin.discussions()[0]?.id, body },
    },
  );

export const dropDiscussion = ({ github: { admin } }: Story) =>
  admin.graphql(`mutation { deleteDiscussion(input: { id: "${admin.discussions()[0]?.id}" }) { clientMutationId } }`);

export function startDiscussion(by: Actor, title: string, body: string): void {
  const { repository } = by.graphql<{ repository }>(
    '{ repository(owner: "acme", name: "shop") { id discussionCategories(first: 9) { nodes { id name } } } }',
  );
  const categoryId = repository.discussionCategories.nodes.find(({ name }) => name === 'General').id;
  by.graphql('mutation($input: CreateDiscussionInput!) { createDiscussion(input: $input) { clientMutationId } }', {
    input: { repositoryId: repository.id, categoryId, title, body },
  });
}
