import { canSee, demand } from '../model/access.js';
import type { Level, Scope } from '../model/accounts.js';
import { catchUp } from '../model/async-merges.js';
import { notFound, NotModelled, Refusal } from '../model/refusal.js';
import type { World } from '../model/world.js';
import { checkReply, contractOf, readBody, readQuery } from './contract.js';
import { cutPage } from './paging.js';
import type { Call, Route } from './route.js';
import { routes } from './routes/index.js';

export interface RestRequest {
  method: string;
  url: URL;
  token: string;
  body: unknown;
}

const isNumeric = (parameter: string) => /_(number|id)$/.test(parameter) && parameter !== 'workflow_id';

/** Refs and file paths may hold slashes, encoded or not. */
function patternOf({ name }: Route): RegExp {
  const source = name.replace(/\/\{(\w+)\}/g, (_, parameter: string) => {
    if (parameter === 'path') return '(?:/(?<path>.+))?';
    const spans = ['ref', 'branch', 'basehead'].includes(parameter);
    return `/(?<${parameter}>${spans ? '.+' : isNumeric(parameter) ? '\\d+' : '[^/]+'})`;
  });
  return new RegExp(`^${source}$`);
}

const literalLength = ({ name }: Route) => name.replace(/\{\w+\}/g, '').length;
const table = routes
  .toSorted((a, b) => literalLength(b) - literalLength(a))
  .map((route) => ({ route, pattern: patternOf(route) }));

/** GitHub answers 404 for these where native stacks are off. */
const SWITCHED_OFF = /^\/repos\/[^/]+\/[^/]+\/(stacks|pulls\/\d+\/merge-async)(\/|$)/;

function findRoute(world: World, { method, url }: RestRequest) {
  const line = `${method} ${url.pathname.replace(/\/$/, '')}`;
  if (!world.settings.nativeStacks && SWITCHED_OFF.test(url.pathname)) notFound();
  const found = table.find(({ pattern }) => pattern.test(line));
  if (!found) {
    const { message } = new NotModelled(line);
    world.problems.push(message);
    notFound(`Not Found. ${message}`);
  }
  const parameters = Object.entries(found.pattern.exec(line)?.groups ?? {});
  const path = Object.fromEntries(
    parameters.map(([name, text = '']) => [name, isNumeric(name) ? Number(text) : decodePath(text)]),
  );
  return { route: found.route, path };
}

export function decodePath(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function authorize(world: World, { access }: Route, token: string, path: Record<string, unknown>) {
  if (token === '') throw new Refusal(401, 'Requires authentication');
  if (access === 'app-jwt') world.accounts.app.verifyJwt(token);
  const by = access === 'app-jwt' ? undefined : world.accounts.authenticate(token);
  const repo = 'repo' in path ? world.repository([path.owner, path.repo].join('/')) : undefined;
  if (by && repo) {
    if (!canSee(by, repo)) notFound();
    demand(by, repo, ...(access.split(':') as [Scope, Level]));
  }
  return { by, repo };
}

/** Throws `Refusal` for any answer but success. */
export function serveRest(world: World, request: RestRequest) {
  catchUp(world);
  const { route, path } = findRoute(world, request);
  const contract = contractOf(route.name);
  const caller = authorize(world, route, request.token, path);
  const query = readQuery(contract, request.url.searchParams);
  const unread = new Set(Object.keys(query).filter((name) => name !== 'page' && name !== 'per_page'));
  const reply: Call<never>['reply'] = { headers: {} };
  const result = route.handle({
    world,
    ...caller,
    path,
    query: new Proxy(query, { get: (_, name: string) => (unread.delete(name), query[name]) }),
    body: readBody(contract, request.body),
    reply,
    page: <T>(items: T[]) => cutPage(items, request.url, reply.headers),
  } as unknown as Call<never>);
  // A filter that was silently ignored would be a wrong answer.
  if (unread.size > 0) throw new NotModelled(`the parameter "${[...unread].join('", "')}" of ${route.name}`);
  const status = reply.status ?? (result === undefined ? 204 : Number(Object.keys(contract.responses)[0]));
  checkReply(contract, status, result);
  return { status, headers: reply.headers, body: result };
}

/** Makes the request that Octokit would make of a route and its parameters, without the network. */
export function callRoute(world: World, token: string, name: string, defaults: object, parameters: object): unknown {
  const [method, template] = name.split(' ') as [string, string];
  const rest = new Map(Object.entries(JSON.parse(JSON.stringify(parameters)) as Record<string, string>));
  const path = template.replace(/\{(\w+)\}/g, (_, key: string) => {
    const value = rest.get(key) ?? (defaults as Record<string, string>)[key];
    if (value === undefined) throw new Error(`${name} needs the parameter "${key}".`);
    rest.delete(key);
    return encodeURIComponent(value);
  });
  const url = new URL(world.url + path);
  if (method === 'GET') url.search = new URLSearchParams([...rest]).toString();
  const { body } = serveRest(world, {
    method,
    url,
    token,
    body: method === 'GET' ? undefined : Object.fromEntries(rest),
  });
  return body === undefined ? undefined : JSON.parse(JSON.stringify(body));
}
