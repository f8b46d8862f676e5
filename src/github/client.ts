import { Octokit as Core } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { restEndpointMethods } from '@octokit/plugin-rest-endpoint-methods';
import { retry } from '@octokit/plugin-retry';
import { explain, Failure, type FailureKind } from '../core/failure.js';
import { quote } from '../core/text.js';
import { after, type Instant, MINUTE, SECOND } from '../core/time.js';
import { fetchFor } from './proxy.js';

const Octokit = Core.plugin(restEndpointMethods, paginateRest, retry);

/** How long we allow a list to take to show something new. GitHub gives no figure. */
export const LIST_LAG = 5 * SECOND;

export interface Address {
  apiUrl: string;
  graphqlUrl: string;
  serverUrl: string;
  owner: string;
  repo: string;
}

export class ApiFailure extends Failure {
  constructor(
    readonly status: number,
    kind: FailureKind,
    message: string,
    fix?: string,
  ) {
    super(kind, message, fix);
  }
}

/** For `catch`: some statuses are an answer, not a failure. */
export function absentOn(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ApiFailure && statuses.includes(error.status)) return undefined;
    throw error;
  };
}

/** A query that GitHub gave up on, and that may succeed in smaller parts. */
export class TooHeavy extends Failure {}

/** GitHub has an undocumented limit on creating things, which it reports as a failed validation. */
const TOO_QUICK = 'was submitted too quickly';

type Headers = Record<string, string | number | undefined>;

/** A secondary rate limit, which passes after `pause` milliseconds. */
export class Throttled extends Failure {
  constructor(
    readonly pause: number,
    message: string,
    fix: string,
  ) {
    super('unavailable', message, fix);
  }
}

/** The hourly rate limit, which is lifted at `reset`. */
export class Exhausted extends Failure {
  constructor(
    readonly reset: Instant,
    message: string,
  ) {
    super('unavailable', message, `Nothing is lost; run again after ${reset}.`);
  }
}

function rateLimited(headers: Headers): Failure {
  const reset = headers['x-ratelimit-remaining'] === '0' && headers['x-ratelimit-reset'];
  const seconds = Number(headers['retry-after']) || 60;
  const message = "GitHub's rate limit has been reached.";
  return reset
    ? new Exhausted(after('1970-01-01', Number(reset) * SECOND), message)
    : new Throttled(seconds * SECOND, message, `Nothing is lost; run again in ${seconds} seconds.`);
}

/** Only a fine-grained token is refused in these words, and GitHub offers it no `checks` permission. */
function permissionFix(said: string): string {
  const fix = 'Give the token the permissions that the template lists.';
  return said.includes('by personal access token')
    ? `${fix} A fine-grained token cannot read a private repository's checks: use a classic token or a GitHub App there.`
    : fix;
}

function translate(error: unknown, route: string): unknown {
  const { status, response } = error as { status?: number; response?: { headers: Headers } };
  if (status === undefined || error instanceof Failure) return error;
  const said = quote(explain(error).replace(/ - https:\/\/\S+$/, ''), 300);
  if (!response)
    return new Failure('interrupted', `GitHub cannot be reached: ${said}.`, 'Check the network and GITHUB_API_URL.');
  if (status === 429 || (status === 403 && /rate limit/i.test(said)) || said.includes(TOO_QUICK))
    return rateLimited(response.headers);
  if (status === 401)
    return new ApiFailure(status, 'unavailable', `GitHub rejected the token: ${said}.`, 'Renew or replace it.');
  const kind = status >= 500 ? 'interrupted' : status === 405 || status === 409 ? 'changed' : 'refused';
  const fix = status === 403 ? permissionFix(said) : '';
  return new ApiFailure(status, kind, `GitHub answered ${status} to \`${route}\`: ${said}.`, fix);
}

interface GraphqlError {
  type?: string;
  message: string;
  path?: (string | number)[];
}

interface GraphqlReply<T> {
  data?: T;
  errors?: GraphqlError[];
}

/** Where our queries follow a link that may lead into another repository. Their readers all expect a null there. */
const LINKED = /^k\d+(\.item)?$|\.(mentions|subIssues|blockedBy)\.nodes\.\d+(\.source)?$|\.parent$/;

/** A field that a `Sweep` can do without. */
const OPTIONAL = /^repository\.maybe\d+\b/;

/** Single sign-on or an IP allow list forbids what is in another organization, and anyone there can mention our issues. */
function isAbsence({ type, path = [] }: GraphqlError): boolean {
  const place = path.join('.');
  if (OPTIONAL.test(place)) return !type?.startsWith('RATE_LIMIT');
  // A plan may lack rulesets. `readRules` does not take a null for none.
  return type === 'NOT_FOUND' || (type === 'FORBIDDEN' && LINKED.test(place)) || place === 'repository.branch.rules';
}

/** One repository on GitHub. Every error that leaves it is a `Failure`. */
export class GitHub {
  private readonly octokit: InstanceType<typeof Octokit>;
  readonly rest: InstanceType<typeof Octokit>['rest'];
  /** For routes that are newer than Octokit's methods. */
  readonly request: InstanceType<typeof Octokit>['request'];
  readonly paginate: InstanceType<typeof Octokit>['paginate'];
  /** The `owner` and `repo` parameters of every REST call. */
  readonly here: { owner: string; repo: string };

  constructor(
    readonly address: Address,
    readonly token: () => Promise<string>,
    /** Awaited before each request that writes. A POST, a mutation too, is taken to create something unless it only `edits`. */
    beforeWrite?: (creates: boolean) => Promise<void>,
  ) {
    this.octokit = new Octokit({
      baseUrl: address.apiUrl,
      userAgent: 'plate-autonomy',
      request: { fetch: fetchFor(address.apiUrl) },
      retry: { retries: 2, doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    });
    this.octokit.hook.wrap('request', async (request, options) => {
      // A write whose reply was lost may have landed, so only reads are repeated. The next tick looks before it writes.
      // Naming a number of retries here would make the plugin repeat refusals too.
      const told = options.request as { reads?: boolean; edits?: boolean } | undefined;
      const reads = options.method === 'GET' || told?.reads;
      if (!reads) await beforeWrite?.(options.method === 'POST' && !told?.edits);
      options.headers.authorization = `Bearer ${await token()}`;
      options.headers['x-github-api-version'] = '2022-11-28';
      options.request = { signal: AbortSignal.timeout(3 * MINUTE), ...options.request, ...(!reads && { retries: 0 }) };
      try {
        return await request(options);
      } catch (error) {
        throw translate(error, `${options.method} ${options.url.replace('/repos/{owner}/{repo}', '') || '/'}`);
      }
    });
    this.rest = this.octokit.rest;
    this.request = this.octokit.request;
    this.paginate = this.octokit.paginate;
    this.here = { owner: address.owner, repo: address.repo };
  }

  /**
   * What does not exist, or is out of sight in another repository, comes back as null.
   * Any other error fails the call, so no decision rests on partial data.
   */
  async graphql<T>(
    query: string,
    variables: Record<string, unknown>,
    { edits = false }: { edits?: boolean } = {},
  ): Promise<T> {
    const reads = query.startsWith('query');
    const response = await this.octokit.request({
      method: 'POST',
      url: this.address.graphqlUrl,
      data: { query, variables },
      request: { reads, edits },
    });
    const { data, errors = [] } = response.data as GraphqlReply<T>;
    const error = errors.find((one) => !reads || !isAbsence(one));
    if (error?.type?.startsWith('RATE_LIMIT') || error?.message.includes(TOO_QUICK))
      throw rateLimited(response.headers);
    if (data && !error) return data;
    const said = `GitHub's GraphQL API answered ${quote(error?.message ?? 'nothing', 300)}.`;
    if (reads && error?.type === 'RESOURCE_LIMITS_EXCEEDED') throw new TooHeavy('interrupted', said);
    throw new Failure(reads ? 'unavailable' : 'refused', said, error?.type === 'FORBIDDEN' ? permissionFix(said) : '');
  }

  /** Reads `fields` of the repository. Each of `strings` becomes a variable, so that nobody's text becomes part of a query. */
  async query<T>(fields: string, strings: Record<string, string | null> = {}, alongside: string = ''): Promise<T> {
    const { owner, repo } = this.here;
    const variables: typeof strings = { owner, repo, ...strings };
    const declared = Object.entries(variables).map(([name, value]) => `$${name}: String${value === null ? '' : '!'}`);
    const query = `query(${declared.join(', ')}) { ${alongside} repository(owner: $owner, name: $repo) { ${fields} } }`;
    const { repository, ...rest } = await this.graphql<{ repository: T | null }>(query, variables);
    if (repository) return { ...rest, ...repository };
    throw new Failure(
      'input',
      `The repository ${quote(`${owner}/${repo}`)} was not found.`,
      "Check the repository's name (`--repo` or GITHUB_REPOSITORY), and that the token can see it.",
    );
  }
}
