import { describeGraphql, executeGraphql } from '../graphql/execute.js';
import { catchUp } from '../model/async-merges.js';
import { RateLimited, type Api } from '../model/limiter.js';
import { NotModelled, Refusal } from '../model/refusal.js';
import type { World } from '../model/world.js';
import { decodePath, serveRest } from '../rest/router.js';
import { json, readJson, type Pending, type Reply, type Request } from './messages.js';

const TOKEN_ROUTES = /^\/(app\/installations\/\d+\/access_tokens|installation\/token)$/;

export function restRequest(world: World, request: Request): Pending {
  const { method, url, token } = request;
  const body = readJson(request);
  const write = method !== 'GET' && method !== 'HEAD' && !TOKEN_ROUTES.test(url.pathname);
  return {
    service: 'rest',
    summary: `${method} ${decodePath(url.pathname)}`,
    body: body.value,
    write,
    perform() {
      checkHeaders(request);
      const by = world.accounts.identify(token);
      if (by && url.pathname !== '/rate_limit')
        world.limiter.charge(by, 'rest', { points: 1, writes: write, creates: write && method === 'POST' });
      body.check();
      const reply = serveRest(world, { method, url, token, body: body.value });
      const headers = { ...quotaHeaders(world, token, 'rest'), ...reply.headers };
      const { encoding, content = '' } = (reply.body ?? {}) as { encoding?: string; content?: string };
      const raw = encoding === 'base64' && /vnd\.github(\.v3)?\.raw/.test(request.headers.accept ?? '');
      if (!raw) return json(reply.status, reply.body, headers);
      return {
        status: 200,
        headers: { ...headers, 'content-type': 'text/plain; charset=utf-8' },
        body: Buffer.from(content, 'base64'),
      };
    },
    refuse: (refusal) => refusalReply(world, token, 'rest', refusal),
  };
}

export function graphqlRequest(world: World, request: Request): Pending {
  const { token } = request;
  const body = readJson(request);
  const { summary, write, creates } = describeGraphql(body.value);
  return {
    service: 'graphql',
    summary,
    body: body.value,
    write,
    perform(exchange) {
      const by = world.accounts.authenticate(token);
      body.check();
      catchUp(world);
      const result = executeGraphql(world, by, body.value, (points) => {
        world.limiter.charge(by, 'graphql', { points, writes: write, creates });
        exchange.points = points;
      });
      return json(200, result, quotaHeaders(world, token, 'graphql'));
    },
    refuse: (refusal) => refusalReply(world, token, 'graphql', refusal),
  };
}

/** GitHub answers 200, with the rest of the data, when one resolver times out. */
export function withoutField(reply: Reply, choose: (fields: string[]) => string): Reply {
  const { data } = JSON.parse(String(reply.body)) as { data?: { repository?: Record<string, unknown> | null } };
  if (!data?.repository) return reply;
  const field = choose(Object.keys(data.repository));
  const errors = [{ path: ['repository', field], message: 'Something went wrong while executing your query.' }];
  return json(200, { data: { ...data, repository: { ...data.repository, [field]: null } }, errors }, reply.headers);
}

function checkHeaders({ headers }: Request): void {
  const version = headers['x-github-api-version']?.toString() ?? '2022-11-28';
  if (version !== '2022-11-28') throw new NotModelled(`API version ${version}`);
  const format = /vnd\.github(?:\.v3)?\.(diff|patch|sha|html)/.exec(headers.accept ?? '');
  if (format) throw new NotModelled(`the "${format[1]}" media type`);
}

function quotaHeaders(world: World, token: string, api: Api): Record<string, string> {
  const by = world.accounts.identify(token);
  const fields = by ? { ...world.limiter.quota(by, api), resource: api === 'rest' ? 'core' : api } : {};
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [`x-ratelimit-${name}`, String(value)]));
}

function refusalReply(world: World, token: string, api: Api, refusal: Refusal): Reply {
  const { status, message, details } = refusal;
  const headers = quotaHeaders(world, token, api);
  if (refusal instanceof RateLimited && refusal.retryAfter !== undefined) {
    headers['retry-after'] = String(refusal.retryAfter);
  } else if (refusal instanceof RateLimited) {
    headers['x-ratelimit-remaining'] = '0';
    if (api === 'graphql') return json(200, { errors: [{ type: 'RATE_LIMITED', message }] }, headers);
  }
  return json(
    status,
    { message, ...details, documentation_url: `https://docs.github.com/${api}`, status: String(status) },
    headers,
  );
}
