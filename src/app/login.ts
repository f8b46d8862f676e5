import { execFile } from 'node:child_process';
import { Failure } from '../core/failure.js';
import {
  GITHUB,
  givenUrls,
  hostOf,
  isCloud,
  isSameRepository,
  type Named,
  parseRepository,
  plainHost,
  readRemote,
  urlsAt,
} from '../core/remote.js';
import { quote } from '../core/text.js';
import { SECOND } from '../core/time.js';
import type { Address } from '../github/client.js';
import { type Environment, TOKEN_VARIABLES } from './kit.js';

export interface Login {
  address: Address;
  token: string;
}

/** What one of the user's own programs prints, under their own settings. Nothing if it is missing or fails. */
function ask(program: string, args: string[], cwd: string, env: Environment): Promise<string> {
  return new Promise((resolve) => {
    execFile(program, args, { cwd, env, timeout: 30 * SECOND }, (error, stdout) => {
      resolve(error ? '' : stdout.trim());
    }).stdin?.end();
  });
}

/** The clone's `origin`, or its only remote, with git's `insteadOf` and ssh's aliases resolved. */
async function remoteOf(cwd: string, env: Environment): Promise<Required<Named> | undefined> {
  const git = (...args: string[]): Promise<string> => ask('git', ['-c', 'safe.directory=*', ...args], cwd, env);
  const names = (await git('remote')).split('\n');
  const name = (names.length === 1 && names[0]) || 'origin';
  const written = readRemote(await git('config', `remote.${name}.url`));
  if (written?.host === GITHUB) return written;
  const remote = readRemote(await git('remote', 'get-url', '--', name));
  if (!remote?.ssh) return remote;
  const real = /^hostname (\S+)$/m.exec(await ask('ssh', ['-G', remote.host], cwd, env))?.[1];
  return { ...remote, host: plainHost(real ?? remote.host) };
}

/** gh would hand back a token from the environment for whatever host it is asked about, so it is shown none. */
function ghToken(host: string, cwd: string, env: Environment): Promise<string> {
  const rest = Object.entries(env).filter(([name]) => !TOKEN_VARIABLES.includes(name));
  return ask('gh', ['auth', 'token', '--hostname', host], cwd, Object.fromEntries(rest));
}

/** A variable does not say which host it is for, so off github.com it counts only where the user has `chosen` the host. */
function variableFor(host: string, chosen: boolean, env: Environment): string | undefined {
  if (host !== GITHUB && !chosen) return undefined;
  return isCloud(host) ? env.GITHUB_TOKEN || env.GH_TOKEN : env.GH_ENTERPRISE_TOKEN || env.GITHUB_ENTERPRISE_TOKEN;
}

function noToken(host: string, usual: boolean): Failure {
  const [variable, login] = [
    isCloud(host) ? 'GITHUB_TOKEN' : 'GH_ENTERPRISE_TOKEN',
    `gh auth login --hostname ${host}`,
  ];
  return usual
    ? new Failure('input', `GITHUB_TOKEN is not set, and gh has no login for ${host}.`, `Set it, or run \`${login}\`.`)
    : new Failure(
        'input',
        `There is no token for ${quote(host)}.`,
        `Run \`${login}\`, or set GH_HOST to it with ${variable}. For a repository on github.com, set GITHUB_REPOSITORY.`,
      );
}

/** The repository that someone in `cwd` means, and a token that is for its host. `repo` is their `--repo`. */
export async function findLogin(cwd: string, env: Environment, repo?: string): Promise<Login> {
  const [source, text] =
    repo === undefined ? ['GITHUB_REPOSITORY', env.GITHUB_REPOSITORY || undefined] : ['--repo', repo];
  const named = text === undefined ? undefined : parseRepository(source, text);
  const urls = givenUrls(env);
  const remote = named && (urls ?? named.host) ? undefined : await remoteOf(cwd, env);
  const repository = named ?? remote;
  if (!repository) {
    throw new Failure(
      'input',
      'No repository is named, and this folder is not a clone whose `origin` is on GitHub.',
      'Run `plate` in such a clone, or give `--repo owner/name` or GITHUB_REPOSITORY.',
    );
  }
  const here = { owner: repository.owner, repo: repository.repo };

  if (urls) {
    const hosts = [urls.serverUrl, urls.apiUrl, urls.graphqlUrl].map(hostOf);
    const [host = GITHUB] = hosts;
    if (named?.host && named.host !== host)
      throw new Failure('input', `${source} is on ${named.host}, but the GITHUB_*_URL variables name ${host}.`);
    const oneHost = new Set(hosts).size === 1;
    const token =
      env.GITHUB_TOKEN ||
      env.GH_TOKEN ||
      (oneHost && (variableFor(host, true, env) || (await ghToken(host, cwd, env))));
    if (token) return { address: { ...here, ...urls }, token };
    throw oneHost
      ? noToken(host, true)
      : new Failure('input', 'GITHUB_TOKEN is not set, and the GITHUB_*_URL variables name several hosts.', 'Set it.');
  }

  const chosen = named?.host ?? (env.GH_HOST ? plainHost(env.GH_HOST) : undefined);
  const cloned = remote && isSameRepository(remote, repository) ? remote.host : undefined;
  const hosts = [...new Set([cloned, named && (chosen ?? GITHUB)])].filter((host) => host !== undefined);
  for (const host of hosts) {
    const token = variableFor(host, host === chosen, env) || (await ghToken(host, cwd, env));
    if (token) return { address: { ...here, ...urlsAt(host) }, token };
  }
  throw noToken(hosts[0] ?? GITHUB, hosts[0] === GITHUB);
}
