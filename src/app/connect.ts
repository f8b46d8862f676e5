import { statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Owner } from '../core/ledger/ledger.js';
import { hostOf } from '../core/remote.js';
import { digest } from '../core/text.js';
import { gitFolderOf } from '../git/clone.js';
import { Mirror } from '../git/mirror.js';
import { type Address, GitHub } from '../github/client.js';
import type { Workflow } from '../github/runs.js';
import { ResultFolders } from '../store/result-folders.js';
import type { World as TickWorld } from '../tick/world.js';
import { addressOf, type Credential, eventOf, signIn } from './access.js';
import { cacheFolder, type Environment, type Kit, localKit } from './kit.js';
import { findLogin } from './login.js';

/** What a tick touches, and what the worker is lent. */
export interface World extends TickWorld {
  kit: Kit;
}

export interface Connection extends Pick<World, 'say' | 'dryRun'> {
  env: Environment;
  /** By default, the one that `env` gives. */
  address?: Address;
  host: Owner['host'];
  /** An existing folder, under which the mirror and local results are kept. */
  folder: string;
  /** By default, that of someone's own machine. */
  kit?: Kit;
  /** Or a client of that address which is already signed in. */
  credential: Credential | GitHub;
}

/** The runner names the caller's workflow, even in a reusable one, and an event's payload has the default branch. */
function workflowOf(env: Environment): Workflow | undefined {
  const id = /\/\.github\/workflows\/([^/]+)@refs\//.exec(env.GITHUB_WORKFLOW_REF ?? '')?.[1];
  if (!id) return undefined;
  const { repository } = eventOf(env);
  return repository?.default_branch ? { id, ref: repository.default_branch } : undefined;
}

/** Makes the world for this process. Nothing is read or written until it is used. */
export function connect({ env, address = addressOf(env), kit = localKit(env), ...rest }: Connection): World {
  const { host, folder, credential, say, dryRun } = rest;
  const github = credential instanceof GitHub ? credential : signIn(address, credential);
  const [run, attempt] =
    host === 'cli' ? [0, 0] : [Number(env.GITHUB_RUN_ID ?? 0), Number(env.GITHUB_RUN_ATTEMPT ?? 1)];
  return {
    github,
    mirror: new Mirror(
      join(folder, 'plate/mirror'),
      `${address.serverUrl}/${address.owner}/${address.repo}.git`,
      github.token,
      host === 'workflow' ? 'shallow' : 'whole',
    ),
    folders: new ResultFolders(join(folder, 'plate/results')),
    // Machines made from one image share a name and paths; the folder's inode tells most of them apart.
    owner: { host, run, attempt, place: digest([hostname(), folder, statSync(folder).ino, run]), pid: process.pid },
    now: () => new Date().toISOString(),
    sleep: (milliseconds, signal) => setTimeout(milliseconds, undefined, { signal }).catch(() => undefined),
    workflow: () => workflowOf(env),
    kit,
    say,
    dryRun,
  };
}

async function cachedFolderOf({ serverUrl, owner, repo }: Address, env: Environment): Promise<string> {
  const folder = join(cacheFolder(env, 'repositories'), hostOf(serverUrl).replace(':', '_'), owner, repo);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** The world of someone at their own machine: in a clone, or anywhere if they name the repository. */
export async function connectClone(
  cwd: string,
  env: Environment,
  { repo, ...rest }: Pick<World, 'say' | 'dryRun'> & { repo?: string },
): Promise<World> {
  const { address, token } = await findLogin(cwd, env, repo);
  const folder = await gitFolderOf(cwd).catch(() => cachedFolderOf(address, env));
  const kit = localKit(env);
  const secrets = [...kit.secrets, token];
  return connect({ ...rest, env, address, host: 'cli', folder, kit: { ...kit, secrets }, credential: token });
}
