import { readFileSync } from 'node:fs';
import { Failure } from '../core/failure.js';
import { GITHUB, givenUrls, urlsAt } from '../core/remote.js';
import { quote } from '../core/text.js';
import { appTokens } from '../github/app-token.js';
import { type Address, GitHub } from '../github/client.js';
import type { Environment } from './kit.js';

export { askAhead } from '../github/repository-query.js';
export type { GitHub };

export type Credential = string | { appId: string; appKey: string; minted: (token: string) => void };

export function addressOf(env: Environment): Address {
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(env.GITHUB_REPOSITORY ?? '') ?? [];
  if (!owner || !repo) {
    throw new Failure(
      'input',
      `GITHUB_REPOSITORY is ${env.GITHUB_REPOSITORY ? quote(env.GITHUB_REPOSITORY) : 'not set'}.`,
      'Allowed: owner/name.',
    );
  }
  return { owner, repo, ...(givenUrls(env) ?? urlsAt(GITHUB)) };
}

interface Payload {
  inputs?: Record<string, unknown> | null;
  repository?: { default_branch?: string };
}

/** The payload of the event that started this run. */
export function eventOf({ GITHUB_EVENT_PATH: path }: Environment): Payload {
  return path ? (JSON.parse(readFileSync(path, 'utf8')) as Payload) : {};
}

/** A client of the repository. It needs none of the engine, so a host can have it before that has loaded. */
export function signIn(address: Address, credential: Credential): GitHub {
  if (typeof credential === 'string') return new GitHub(address, () => Promise.resolve(credential));
  return new GitHub(address, appTokens(address, credential.appId, credential.appKey, credential.minted));
}
