import { expect } from 'vitest';
import type { Actor } from '../../github/actor.js';
import type { DraftComment } from '../../github/model/threads.js';
import { runNow } from '../procedures/chores.js';
import type { Story } from '../story.js';

export const suggestion = (...lines: string[]) => ['Try:', '```suggestion', ...lines, '```'].join('\r\n');

export function review(by: Actor, pull: number, comments: DraftComment[], event = 'COMMENT'): void {
  by.rest('POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews', {
    pull_number: pull,
    event,
    body: 'See below.',
    comments,
  });
}

/** The writer's pull request with these files. */
export function openWith(
  { github: { writer } }: Story,
  head: string,
  files: Record<string, string>,
  draft = false,
): number {
  writer.commit(head, files);
  return writer.openPull({ head, draft }).number;
}

export function threads({ github }: Story, pull: number): { id: string; isResolved: boolean }[] {
  return github.writer.graphql<{ repository: { pullRequest: { reviewThreads: { nodes: [] } } } }>(
    `{ repository(owner: "acme", name: "shop") { pullRequest(number: ${pull}) { reviewThreads(first: 100) { nodes { id isResolved } } } } }`,
  ).repository.pullRequest.reviewThreads.nodes;
}

export const resolved = (story: Story, pull: number) => threads(story, pull).map(({ isResolved }) => isResolved);

export function reply(by: Actor, id: string | undefined, body: string): void {
  by.graphql(
    'mutation($id: ID!, $body: String!) { addPullRequestReviewThreadReply(input: { pullRequestReviewThreadId: $id, body: $body }) { clientMutationId } }',
    { id, body },
  );
}

/** Runs a procedure, and shows that it changed no issue, comment, pull request or branch. Gives its report's lines. */
export async function expectNothingNew(story: Story, id: string): Promise<string> {
  const { writer } = story.github;
  const state = () => ({
    items: [...writer.issues(), ...writer.pulls()].map(({ number, body, state }) => [
      body,
      state,
      story.comments(number),
    ]),
    branches: writer.branches().map((name) => [name, writer.sha(name)]),
    agentRuns: story.agentRuns,
  });
  const before = state();
  const { result, lines } = await runNow(story, id);
  expect({ result, ...state() }).toEqual({ result: 'applied', ...before });
  return lines.join('\n');
}
