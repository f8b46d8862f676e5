import { mkdir, mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { dollarsBind, dollarsFor, USUAL_HOLD_TOKENS } from '../core/budget/budget.js';
import { type Engine, parseConfig } from '../core/config/config.js';
import { Failure } from '../core/failure.js';
import { total } from '../core/ledger/ledger.js';
import { MINUTE } from '../core/time.js';
import { TRANSCRIPT_FILE } from '../core/work/result.js';
import { findClone } from '../git/clone.js';
import { tryGit } from '../git/git.js';
import type { Iterated } from '../report/iterate.js';
import { iterate as runGoal } from '../worker/iterate.js';
import type { Kit } from '../worker/kit.js';
import type { World } from './connect.js';

export interface Request {
  cwd: string;
  goal: string;
  /** `engine.test` where it is absent. */
  until?: string;
  /** The text of `.plate`, and what replaces parts of it. */
  plate: string | undefined;
  overrides: Partial<Engine>;
  kit: Kit;
  signal: AbortSignal;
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
  await mirror.fetch(head);
  const { ok, stdout } = await tryGit(await mirror.open(), ['cat-file', 'blob', `${head}:.plate`]);
  return ok ? stdout : undefined;
}

/** Bounded passes towards a goal, in a clone. It needs no GitHub, so its hold is its own and is in no ledger. */
export async function iterate({ cwd, goal, plate, overrides, kit, signal, ...request }: Request): Promise<Iterated> {
  const parsed = parseConfig(plate);
  const given = Object.entries<unknown>(overrides).filter(([, value]) => value !== undefined);
  const engine: Engine = { ...parsed.engine, ...Object.fromEntries(given) };
  const until = request.until?.trim() || engine.test;
  if (!goal.trim()) throw new Failure('input', 'The goal is empty.', 'Say what the agent should achieve.');
  if (!until)
    throw new Failure('input', 'Nothing says when the goal is met.', 'Give `until` a command, such as "npm test".');
  if (!engine.agent)
    throw new Failure('input', 'No agent is set.', 'Give `agent` one, or set `engine.agent` in `.plate`.');

  const clone = await findClone(cwd);
  await mkdir(join(clone.gitFolder, 'plate/results'), { recursive: true });
  const folder = await mkdtemp(join(clone.gitFolder, 'plate/results/iterate-'));
  const tokens = engine.hold_tokens ?? USUAL_HOLD_TOKENS;
  const config = { ...parsed, engine: { ...engine, max_parallel: 1 } };
  const hold = total([
    { tokens, usd: Math.min(dollarsFor(config, tokens), parsed.autonomy.cost_ceiling_usd ?? Infinity) },
  ]);
  const files = { transcript: join(folder, TRANSCRIPT_FILE), patch: join(folder, 'change.patch') };
  const limit = { tokens, usd: dollarsBind(config) ? hold.usd : null };
  const {
    usage,
    passes = 0,
    ...rest
  } = await runGoal(
    { kind: 'iterate', issue: null, engine, kit, limit, milliseconds: engine.work_minutes * MINUTE, signal, ...files },
    { goal, until, clone, patch: files.patch },
  );
  if (rest.fault && passes === 0) throw new Failure('unavailable', rest.fault.reason, rest.fault.fix);
  const ok = rest.met && rest.end !== 'blocked' && !rest.withheld;
  return { ok, until, passes, usage: usage ?? hold, metered: usage !== null, ...rest, ...files };
}
