import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { dollarsBind, dollarsFor, USUAL_HOLD_TOKENS } from '../core/budget/budget.js';
import { type Engine, parseConfig } from '../core/config/config.js';
import { Failure } from '../core/failure.js';
import { NO_USAGE, total, type Usage } from '../core/ledger/ledger.js';
import { MINUTE } from '../core/time.js';
import { type Order, timeFor } from '../core/work/order.js';
import { type Result, RESULT_FILE, TRANSCRIPT_FILE } from '../core/work/result.js';
import { findClone } from '../git/clone.js';
import type { Iterated } from '../report/iterate.js';
import { iterate as runGoal } from '../worker/iterate.js';
import type { Kit } from '../worker/kit.js';
import type { World } from './connect.js';
import { claim, handIn, type Upload } from './job.js';

export interface Request {
  cwd: string;
  goal: string;
  /** `engine.test` where it is absent. */
  until?: string;
  /** What replaces parts of the settings. */
  overrides: Partial<Engine>;
  kit: Kit;
  signal: AbortSignal;
}

/** The settings of a run, and the most that it may spend. */
interface Terms extends Pick<Order, 'engine' | 'dollarsBind'> {
  hold: Usage;
  milliseconds: number;
}

/** `.plate` as a person has it in their working tree. */
export async function localPlate(cwd: string): Promise<string | undefined> {
  const { root } = await findClone(cwd);
  return readFile(join(root, '.plate'), 'utf8').catch(() => undefined);
}

/** `.plate` on the default branch. A workflow may have checked out anyone's, and that must not choose where the key goes. */
export async function defaultPlate({ mirror }: World): Promise<string | undefined> {
  const head = (await mirror.list(['HEAD'])).find(({ ref }) => ref === 'HEAD')?.commit;
  if (!head) return undefined;
  await mirror.sparse.fetch(head);
  const [, blob] = /^\d+ blob (\w+)/.exec(await mirror.sparse.git(['ls-tree', head, '--', '.plate'])) ?? [];
  return blob && mirror.sparse.git(['cat-file', 'blob', blob]);
}

function overridden(engine: Engine, overrides: Partial<Engine>): Engine {
  return {
    ...engine,
    ...Object.fromEntries(Object.entries<unknown>(overrides).filter(([, value]) => value !== undefined)),
  };
}

async function pursue({ cwd, goal, kit, signal, ...request }: Request, terms: Terms): Promise<Iterated> {
  const { engine, hold, milliseconds } = terms;
  const until = request.until?.trim() || engine.test;
  if (!goal.trim()) throw new Failure('input', 'The goal is empty.', 'Say what the agent should achieve.');
  if (!until)
    throw new Failure('input', 'Nothing says when the goal is met.', 'Give `until` a command, such as "npm test".');
  if (!engine.agent)
    throw new Failure('input', 'No agent is set.', 'Give `agent` one, or set `engine.agent` in `.plate`.');

  const clone = await findClone(cwd);
  await mkdir(join(clone.gitFolder, 'plate/results'), { recursive: true });
  const folder = await mkdtemp(join(clone.gitFolder, 'plate/results/iterate-'));
  const files = { transcript: join(folder, TRANSCRIPT_FILE), patch: join(folder, 'change.patch') };
  const limit = { tokens: hold.tokens, usd: terms.dollarsBind ? hold.usd : null };
  const {
    usage,
    passes = 0,
    ...rest
  } = await runGoal(
    { kind: 'iterate', issue: null, engine, kit, limit, milliseconds, signal, ...files },
    { goal, until, clone, patch: files.patch },
  );
  const ok = rest.met && rest.end !== 'blocked' && !rest.withheld;
  return { ok, until, passes, usage: usage ?? total([hold]), metered: usage !== null, ...rest, ...files };
}

function unlessFaulted(report: Iterated): Iterated {
  const { fault, passes } = report;
  if (fault && passes === 0) throw new Failure('unavailable', fault.reason, fault.fix);
  return report;
}

/** Bounded passes towards a goal, in a clone. It needs no GitHub, so its hold is its own and is in no ledger. */
export async function iterate({ plate, ...request }: Request & { plate: string | undefined }): Promise<Iterated> {
  const parsed = parseConfig(plate);
  const engine = overridden(parsed.engine, request.overrides);
  const tokens = engine.hold_tokens ?? USUAL_HOLD_TOKENS;
  const config = { ...parsed, engine: { ...engine, max_parallel: 1 } };
  const hold = total([
    { tokens, usd: Math.min(dollarsFor(config, tokens), parsed.autonomy.cost_ceiling_usd ?? Infinity) },
  ]);
  const milliseconds = engine.work_minutes * MINUTE;
  return unlessFaulted(await pursue(request, { engine, hold, milliseconds, dollarsBind: dollarsBind(config) }));
}

/** The same under a hold in the ledger. What it spent is handed in as any work job's is, for a later tick to settle. */
export async function iterateJob(world: World, order: Order, request: Request, upload: Upload): Promise<Iterated> {
  const { hold } = order;
  claim(world, order);
  if (hold.kind !== 'iterate')
    throw new Failure('input', 'Input `order` is for other work.', 'Allowed: the order that `command: hold` gave.');
  const milliseconds = timeFor(order, world.now());
  if (milliseconds === 0) throw new Failure('unavailable', "The hold's deadline passed before this job started.");
  const engine = overridden(order.engine, request.overrides);
  let result: Result = { format: 1, hold: hold.id, usage: NO_USAGE, problem: 'it could not start' };
  try {
    const report = await pursue(request, { ...order, engine, milliseconds });
    const { ok, usage, passes, fault, ranOut, needs } = report;
    const ending = ok ? { message: 'The goal is met.' } : { problem: 'the goal was not reached' };
    const interrupted = request.signal.aborted;
    result = { format: 1, hold: hold.id, usage, passes, fault, ranOut, needs, interrupted, ...ending };
    return unlessFaulted(report);
  } finally {
    const folder = await world.folders.start(hold.id);
    await writeFile(join(folder, RESULT_FILE), JSON.stringify(result));
    await handIn(hold, folder, upload);
  }
}
