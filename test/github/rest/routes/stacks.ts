import type { Credential } from '../../model/accounts.js';
import { type AsyncMerge, requestMerge } from '../../model/async-merges.js';
import { DAY, optionalTimestamp, timestamp } from '../../model/clock.js';
import { forbidden, notFound, NotModelled, Refusal } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { createStack, extendStack, type Stack, unstack } from '../../model/stacks.js';
import { REPO, route, type Schemas } from '../route.js';
import { listedPullShape } from '../shapes/pulls.js';

const STACK = `${REPO}/stacks/{stack_number}` as const;
const ASYNC = `${REPO}/pulls/{pull_number}/merge-async` as const;

const stackIn = (repo: Repository, number: number) => repo.stacks.find((one) => one.number === number) ?? notFound();

function demandStacking(repo: Repository, by: Credential): void {
  if (by.kind === 'actions' && !repo.world.settings.actionsMayStack) forbidden(by);
}

function stackShape(repo: Repository, { id, number, nodeId, trunk, pulls, createdAt }: Stack) {
  return {
    ...{ id, number, node_id: nodeId, url: `${repo.apiUrl}/stacks/${number}`, base: { ref: trunk } },
    open: pulls.some(({ state }) => state === 'open'),
    created_at: timestamp(createdAt),
    pull_requests: pulls.map((pull) => {
      const { id, number, url, node_id, title, draft, html_url, user, head, base } = listedPullShape(pull);
      const merged_at = optionalTimestamp(pull.merge?.at);
      return { id, number, url, node_id, title, draft, html_url, user, head, base, merged_at, state: pull.state };
    }),
  };
}

function resultShape({ outcome, uuid, method, head }: AsyncMerge): Schemas['pull-request-merge-async-result'] {
  const details = { uuid, merge_method: method ?? 'default', merge_action: 'default', expected_head_sha: head };
  return outcome ?? { status: 'pending', details: { message: 'Merge request is in progress.', ...details } };
}

export const stackRoutes = [
  route(`GET ${REPO}/stacks`, 'pull-requests:read', ({ repo, query: { pull_request: member }, page }) => {
    const stacks = repo.stacks.filter(({ pulls }) => !member || pulls.some(({ number }) => number === member));
    return page(stacks.reverse()).map((stack) => stackShape(repo, stack));
  }),

  route(`GET ${STACK}`, 'pull-requests:read', ({ repo, path }) => stackShape(repo, stackIn(repo, path.stack_number))),

  route(`POST ${REPO}/stacks`, 'pull-requests:write', ({ repo, by, body }) => {
    demandStacking(repo, by);
    return stackShape(repo, createStack(repo, by, body.pull_requests));
  }),

  route(`POST ${STACK}/add`, 'pull-requests:write', ({ repo, by, path, body }) => {
    demandStacking(repo, by);
    const stack = stackIn(repo, path.stack_number);
    extendStack(repo, by, stack, body.pull_requests);
    return stackShape(repo, stack);
  }),

  route(`POST ${STACK}/unstack`, 'pull-requests:write', ({ repo, by, path }) => {
    demandStacking(repo, by);
    const stack = stackIn(repo, path.stack_number);
    return unstack(repo, stack) ? stackShape(repo, stack) : undefined;
  }),

  route(`PUT ${ASYNC}`, 'contents:write', ({ repo, by, path, body, reply }) => {
    const pull = repo.pull(path.pull_number);
    if (body.commit_title ?? body.commit_message ?? body.bypass_rules ?? (body.merge_action ?? 'default') !== 'default')
      throw new NotModelled('commit text, a merge action or a bypass in an asynchronous merge');
    if (pull.merge) return { status: 'merged' as const, details: { message: 'Already merged.', sha: pull.merge.sha } };
    if (repo.queue.some((entry) => entry.pull === pull))
      return { status: 'enqueued' as const, details: { message: 'Already in the merge queue.' } };
    if (pull.state === 'closed' || pull.draft) {
      const message = 'Pull request is closed or a draft.';
      throw new Refusal(400, message, { details: { message } });
    }
    const pending = repo.asyncMerges.find((request) => request.pull === pull && !request.outcome);
    if (pending) throw new Refusal(409, 'A merge request already exists.', resultShape(pending));
    reply.status = 202;
    return resultShape(requestMerge(pull, by, body.sha ?? pull.headSha, body.merge_method));
  }),

  route(`GET ${ASYNC}/{uuid}`, 'contents:write', ({ repo, world, path }) => {
    const request = repo.asyncMerges.find(({ uuid, pull }) => uuid === path.uuid && pull.number === path.pull_number);
    return request && world.clock.now() < request.due + DAY ? resultShape(request) : notFound();
  }),
];
