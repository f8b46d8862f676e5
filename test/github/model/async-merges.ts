import { randomUUID } from 'node:crypto';
import type { Credential } from './accounts.js';
import { enqueue, runQueue } from './merge-queue.js';
import type { Pull } from './pulls.js';
import { Refusal } from './refusal.js';
import { queueMethod } from './rules.js';
import type { MergeMethod } from './settings.js';
import { mergeWithLayers } from './stack-merging.js';
import { trunkOf } from './stacks.js';
import type { World } from './world.js';

export interface AsyncMerge {
  uuid: string;
  pull: Pull;
  by: Credential;
  head: string;
  method?: MergeMethod;
  due: number;
  outcome?: { status: 'merged' | 'enqueued' | 'failed'; details: { message: string; sha?: string } };
}

export function requestMerge(pull: Pull, by: Credential, head: string, method?: MergeMethod): AsyncMerge {
  const { clock, settings } = pull.repo.world;
  const request = { uuid: randomUUID(), pull, by, head, method, due: clock.now() + settings.asyncMergeDelay };
  pull.repo.asyncMerges.push(request);
  return request;
}

/** Rules are judged only now, so a request that was accepted may still fail. */
function carryOut({ pull, by, head, method }: AsyncMerge): AsyncMerge['outcome'] {
  try {
    if (pull.state === 'closed') throw new Refusal(405, 'The pull request is closed.');
    if (!queueMethod(pull.repo, trunkOf(pull))) {
      const sha = mergeWithLayers(pull, by, { method: method ?? 'merge', expectedHead: head });
      return { status: 'merged', details: { message: 'Pull request was merged.', sha } };
    }
    if (method) throw new Refusal(405, 'Custom merge parameters are not supported with a merge queue.');
    enqueue(pull, by, head);
    return { status: 'enqueued', details: { message: 'Pull request was added to the merge queue.' } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { status: 'failed', details: { message: error.message } };
  }
}

/** What GitHub does in the background happens here, before each API request. */
export function catchUp(world: World): void {
  for (const repo of world.repositories.values()) {
    for (const request of repo.asyncMerges) if (request.due <= world.clock.now()) request.outcome ??= carryOut(request);
    runQueue(repo);
  }
}
