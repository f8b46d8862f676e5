import { statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Failure } from '../core/failure.js';
import type { Owner } from '../core/ledger/ledger.js';
import { digest, quote } from '../core/text.js';
import { gitFolderOf, originOf } from '../git/clone.js';
import { Mirror } from '../git/mirror.js';
import { appTokens } from '../github/app-token.js';
import { type Address, GitHub } from '../github/client.js';
import { ResultFolders } from '../store/result-folders.js';
import type { World as TickWorld } from '../tick/world.js';
import { type Environment, type Kit, localKit } from './kit.js';

/** What a tick touches, and what the worker is lent. */
export interface World extends TickWorld {
  kit: Kit;
}

export interface Connection extends Pick<World, 'say' | 'dryRun'> {
  env: Environment;
  host: Owner['host'];
  /** An existing folder, under which the mirror and local results are kept. */
  folder: string;
  /** By default, that of someone's own machine. */
  kit?: Kit;
  credential: string | { appId: string; appKey: string; minted: (token: string) => void };
}

function addressOf(env: Environment): Address {
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(env.GITHUB_REPOSITORY ?? '') ?? [];
  if (!owner || !repo) {
    throw new Failure(
      'input',
      `GITHUB_REPOSITORY is ${env.GITHUB_REPOSITORY ? quote(env.GITHUB_REPOSITORY) : 'not set'}.`,
      'Allowed: owner/name.',
    );
  }
  const url = (name: string, usual: string): string => {
    const value = env[name] || usual;
    if (!/^https?:\/\/\S+$/.test(value))
      throw new Failure('input', `${name} is ${quote(value)}.`, 'Allowed: an http or https URL.');
    return value.replace(/\/+$/, '');
  };
  const apiUrl = url('GITHUB_API_URL', 'https://api.github.com');
  const graphqlUrl = url('GITHUB_GRAPHQL_URL', `${apiUrl.replace(/\/v3$/, '')}/graphql`);
  return { owner, repo, apiUrl, graphqlUrl, serverUrl: url('GITHUB_SERVER_URL', 'https://github.com') };
}

/** Makes the world for this process. Nothing is read or written until it is used. */
export function connect({ env, host, folder, kit = localKit(env), credential, say, dryRun }: Connection): World {
  const address = addressOf(env);
  const token =
    typeof credential === 'string'
      ? (): Promise<string> => Promise.resolve(credential)
      : appTokens(address, credential.appId, credential.appKey, credential.minted);
  const [run, attempt] =
    host === 'cli' ? [0, 0] : [Number(env.GITHUB_RUN_ID ?? 0), Number(env.GITHUB_RUN_ATTEMPT ?? 1)];
  return {
    github: new GitHub(address, token),
    mirror: new Mirror(
      join(folder, 'plate/mirror'),
      `${address.serverUrl}/${address.owner}/${address.repo}.git`,
      token,
    ),
    folders: new ResultFolders(join(folder, 'plate/results')),
    // Machines made from one image share a name and paths; the folder's inode tells most of them apart.
    owner: { host, run, attempt, place: digest([hostname(), folder, statSync(folder).ino, run]), pid: process.pid },
    now: () => new Date().toISOString(),
    sleep: (milliseconds, signal) => setTimeout(milliseconds, undefined, { signal }).catch(() => undefined),
    kit,
    say,
    dryRun,
  };
}

/** The world of someone who works in a clone. */
export async function connectClone(cwd: string, env: Environment, rest: Pick<World, 'say' | 'dryRun'>): Promise<World> {
  const folder = await gitFolderOf(cwd);
  const credential = env.GITHUB_TOKEN || env.GH_TOKEN;
  if (!credential)
    throw new Failure('input', 'GITHUB_TOKEN is not set.', 'With gh, run `export GITHUB_TOKEN=$(gh auth token)`.');
  const repository = env.GITHUB_REPOSITORY || (await originOf(cwd));
  return connect({ ...rest, env: { ...env, GITHUB_REPOSITORY: repository }, host: 'cli', folder, credential });
}
