import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { Order } from '../core/work/order.js';
import { artifactName } from '../core/work/result.js';
import { KEEP_RESULTS_DAYS } from '../store/result-folders.js';
import type { World } from '../tick/world.js';
import { startWork } from './cycle.js';

export type Upload = (name: string, files: string[], folder: string, retentionDays: number) => Promise<void>;

/** Does a matrix leg's order and uploads its result. */
export async function workJob(world: World, order: Order, signal: AbortSignal, upload: Upload): Promise<void> {
  const { id, issue, kind, owner } = order.hold;
  if (owner.run !== world.owner.run || owner.attempt !== world.owner.attempt) {
    throw new Failure(
      'input',
      `This hold belongs to attempt ${owner.attempt} of run ${owner.run}, and cannot be spent twice.`,
      'Nothing needs re-running: the next tick admits the work again if it must.',
    );
  }
  if (world.dryRun) {
    world.say(`Started the ${kind} of #${issue}.`);
    return;
  }
  const { folder, finished } = await startWork(world, order, signal);
  const { problem, evidence } = await finished;
  await upload(
    artifactName(id),
    (await readdir(folder)).map((name) => join(folder, name)),
    folder,
    KEEP_RESULTS_DAYS,
  );
  const outcome = evidence
    ? `the tests ${evidence.passed ? 'passed' : 'failed'}`
    : problem
      ? quote(problem, 300)
      : 'the agent changed nothing';
  world.say(`Handed in the ${kind} of #${issue}: ${outcome}.`);
}
