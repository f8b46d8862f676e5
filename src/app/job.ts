import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import { type Hold, subjectOf } from '../core/ledger/ledger.js';
import { quote } from '../core/text.js';
import type { Order } from '../core/work/order.js';
import { artifactName, type Result } from '../core/work/result.js';
import { shortfallOf } from '../core/work/verdict.js';
import { KEEP_RESULTS_DAYS } from '../store/result-folders.js';
import { fillWorkspace } from '../git/checkout.js';
import { hire } from '../worker/kit.js';
import type { World } from './connect.js';
import { startWork } from './cycle.js';

export type Upload = (name: string, files: string[], folder: string, retentionDays: number) => Promise<void>;

function outcomeOf({ fault, problem, base, blocked, evidence, tree, message }: Result): string {
  const stop = fault?.reason ?? problem;
  if (stop) return quote(stop.replace(/\.$/, ''), 300);
  if (message !== undefined) return 'the agent has answered';
  if (base?.passed === false) return 'its base is already red';
  if (blocked) return 'its agent is blocked';
  if (evidence) return evidence.passed ? 'the tests passed' : shortfallOf(evidence);
  return tree ? 'its change is for a person' : 'the agent changed nothing';
}

/** Refuses an order that another attempt was given. */
export function claim(world: World, { hold: { owner } }: Order): void {
  if (owner.run !== world.owner.run || owner.attempt !== world.owner.attempt) {
    throw new Failure(
      'input',
      `This hold belongs to attempt ${owner.attempt} of run ${owner.run}, and cannot be spent twice.`,
      'Nothing needs re-running: the next tick admits the work again if it must.',
    );
  }
}

/**
 * Readies a job for the user's setup action, whose workspace gets the default branch's code and nothing else.
 * The agent is installed and cached first, before any of that code runs. If that fails, the work reports it.
 */
export async function prepareJob(world: World, order: Order, workspace: string): Promise<void> {
  claim(world, order);
  if (world.dryRun) return;
  if (order.hold.kind !== 'verify') await hire(world.kit, order.engine).catch(() => undefined);
  await world.mirror.fetch(order.policy);
  await fillWorkspace(await world.mirror.open(), workspace, order.policy);
  world.say('Checked out the default branch for the setup action.');
}

/** Uploads a result's folder under the name that a tick looks for. */
export async function handIn({ id }: Hold, folder: string, upload: Upload): Promise<void> {
  const files = (await readdir(folder)).map((name) => join(folder, name));
  await upload(artifactName(id), files, folder, KEEP_RESULTS_DAYS);
}

/** Does a matrix leg's order and uploads its result. */
export async function workJob(world: World, order: Order, signal: AbortSignal, upload: Upload): Promise<void> {
  const { hold } = order;
  claim(world, order);
  if (world.dryRun) {
    world.say(`Started ${subjectOf(hold)}.`);
    return;
  }
  const { folder, finished } = await startWork(world, order, signal);
  const result = await finished;
  await handIn(hold, folder, upload);
  world.say(`Handed in ${subjectOf(hold)}: ${outcomeOf(result)}.`);
}
