/** One HTTP request. */
export interface Exchange {
  /** `results` is the artifact and cache services, with their storage. */
  service: 'rest' | 'graphql' | 'git' | 'results';
  /**
   * `POST /repos/acme/shop/issues` (decoded, without the query string), `query repository`,
   * `mutation updateDiscussion`, `git refs`, `git fetch`, `git push refs/heads/a refs/plate/ledger`,
   * `results CreateArtifact` or `blob PUT`.
   */
  summary: string;
  /** The path and query as sent. */
  url: string;
  /** The parsed JSON, if there was any. */
  body?: unknown;
  /** Whose token it carried. */
  login?: string;
  /** A REST write, a GraphQL mutation or a git push, whether or not it succeeded. Minting or revoking a token is not. */
  write: boolean;
  /** Unset while it is held, and when it was dropped. */
  status?: number;
  /** GraphQL points. */
  points: number;
}

export class Traffic {
  /** In order of arrival, since the start or the last `reset`. */
  readonly log: Exchange[] = [];

  reset(): void {
    this.log.length = 0;
  }

  /** The writes' summaries: `expect(github.traffic.writes).toEqual([])`. */
  get writes(): string[] {
    return this.log.filter((request) => request.write).map((request) => request.summary);
  }

  /** `requests` is REST and GraphQL together. `fetches` counts git's requests for objects. */
  get counts() {
    const count = (test: (request: Exchange) => boolean) => this.log.filter(test).length;
    const rest = count((request) => request.service === 'rest');
    const graphql = count((request) => request.service === 'graphql');
    return {
      requests: rest + graphql,
      rest,
      graphql,
      points: this.log.reduce((sum, request) => sum + request.points, 0),
      writes: count((request) => request.write),
      fetches: count((request) => request.summary === 'git fetch'),
      pushes: count((request) => request.service === 'git' && request.write),
    };
  }
}
