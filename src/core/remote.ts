import { Failure } from './failure.js';
import { quote } from './text.js';

/** A repository as someone named it. `host` is in lower case, with a port only if the web and the API use it. */
export interface Named {
  host?: string;
  owner: string;
  repo: string;
}

export interface Urls {
  apiUrl: string;
  graphqlUrl: string;
  serverUrl: string;
}

export const GITHUB = 'github.com';

const PATH = /(?:^|\/)(\w[\w.-]*)\/(?!\.+$)([\w.-]+?)(?:\.git)?\/*$/;

export function plainHost(host: string): string {
  return host.toLowerCase().replace(/^(?:www|ssh)\.(?=github\.com$)/, '');
}

/** Reads a remote's URL in any of git's network forms. An ssh host may be an alias, and its port is not the web's. */
export function readRemote(text: string): (Required<Named> & { ssh: boolean }) | undefined {
  const written = text.includes('://') ? text : text.replace(/^([^/:]{2,}):\/?/, 'ssh://$1/');
  const url = URL.parse(written);
  const [, owner, repo] = PATH.exec(url?.pathname ?? '') ?? [];
  if (!url || !/^\w/.test(url.hostname) || !owner || !repo) return undefined;
  const host = plainHost(url.protocol === 'https:' ? url.host : url.hostname);
  return { host, owner, repo, ssh: url.protocol.includes('ssh') };
}

/** Takes what gh's `--repo` takes: `owner/name`, `host/owner/name` or a URL. */
export function parseRepository(name: string, text: string): Named {
  const [, host, owner, repo] =
    /^(?:(\w[\w.-]*(?::\d+)?)\/)?(\w[\w.-]*)\/(?!\.+$)([\w.-]+?)(?:\.git)?$/.exec(text.trim()) ?? [];
  const named = owner && repo ? { host: host && plainHost(host), owner, repo } : readRemote(text.trim());
  if (named) return named;
  throw new Failure('input', `${name} is ${quote(text.replace(/^([^/]*)\/\/.*@/, '$1//'))}.`, 'Allowed: owner/name.');
}

export function isSameRepository(a: Named, b: Named): boolean {
  return `${a.owner}/${a.repo}`.toLowerCase() === `${b.owner}/${b.repo}`.toLowerCase();
}

/** github.com and its data-residency tenants, as against an Enterprise Server. */
export function isCloud(host: string): boolean {
  return host === GITHUB || host.endsWith('.ghe.com');
}

/** The host that a web or API address belongs to. */
export function hostOf(url: string): string {
  const host = plainHost(new URL(url).host);
  const site = host.replace(/^api\./, '');
  return isCloud(site) ? site : host;
}

export function urlsAt(host: string, protocol: string = 'https:'): Urls {
  const serverUrl = `${protocol}//${host}`;
  return isCloud(host)
    ? { serverUrl, apiUrl: `https://api.${host}`, graphqlUrl: `https://api.${host}/graphql` }
    : { serverUrl, apiUrl: `${serverUrl}/api/v3`, graphqlUrl: `${serverUrl}/api/graphql` };
}

/** The addresses that the environment gives. One that it leaves out is on the same host, never on github.com by default. */
export function givenUrls(env: Readonly<Record<string, string | undefined>>): Urls | undefined {
  const [api, server, graphql] = ['GITHUB_API_URL', 'GITHUB_SERVER_URL', 'GITHUB_GRAPHQL_URL'].map((name) => {
    const value = env[name];
    if (value && !(/^https?:\/\/\S+$/.test(value) && URL.canParse(value)))
      throw new Failure('input', `${name} is ${quote(value)}.`, 'Allowed: an http or https URL.');
    return value ? value.replace(/\/+$/, '') : undefined;
  });
  const first = api ?? server ?? graphql;
  if (!first) return undefined;
  const usual = urlsAt(hostOf(first), new URL(first).protocol);
  const apiUrl = api ?? usual.apiUrl;
  return {
    apiUrl,
    graphqlUrl: graphql ?? `${apiUrl.replace(/\/v3$/, '')}/graphql`,
    serverUrl: server ?? usual.serverUrl,
  };
}
