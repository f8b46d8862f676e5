import { canSee, demand, guardOf } from '../../model/access.js';
import { nodeId, slugOf, type Account, type Scope } from '../../model/accounts.js';
import { timestamp } from '../../model/clock.js';
import { notFound } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { nodeWithId, own, type Context, type Fields, type Resolvers } from '../resolver.js';
import { search } from './search.js';

const SCOPES: [RegExp, Scope][] = [
  [/^Issue/, 'issues'],
  [/^PullRequest/, 'pull-requests'],
  [/^Discussion/, 'discussions'],
  [/^Check/, 'checks'],
  [/^Status/, 'statuses'],
];

function visibleNode(id: string, { world, by }: Context) {
  const node = nodeWithId<{ kind: string; repo?: Repository; suite?: { repo: Repository } }>(world, id);
  const repo = node.repo ?? node.suite?.repo ?? (node as Repository);
  const hidden = !canSee(by, repo) || (node.kind.startsWith('Discussion') && !world.settings.discussions);
  if (hidden) notFound(`Could not resolve to a node with the global id of '${id}'.`);
  demand(by, repo, SCOPES.find(([pattern]) => pattern.test(node.kind))?.[1] ?? 'metadata', 'read');
  return node;
}

const Query: Fields<undefined> = {
  viewer: (_, __, { by }) => by.account,
  repository(_, { owner, name }: { owner: string; name: string }, { world, by }) {
    const repo = world.repositories.get(`${owner}/${name}`.toLowerCase());
    return repo && canSee(by, repo)
      ? (guardOf(repo) ?? repo)
      : notFound(`Could not resolve to a Repository with the name '${owner}/${name}'.`);
  },
  search,
  node: (_, { id }: { id: string }, context) => visibleNode(id, context),
  nodes: (_, { ids }: { ids: string[] }, context) =>
    ids.map((id) => {
      try {
        return visibleNode(id, context);
      } catch (error) {
        return error;
      }
    }),
  rateLimit(_, __, { world, by, cost }) {
    const { reset, ...quota } = world.limiter.quota(by, 'graphql');
    return { ...quota, cost: cost.points, nodeCount: cost.nodes, resetAt: timestamp(reset * 1000) };
  },
};

const User: Fields<Account> = {
  ...own<Account>('login'),
  id: ({ kind, id }) => nodeId(kind.charAt(0), id),
  databaseId: ({ id }) => id,
  url: ({ login }, _, { world }) => `${world.url}/${encodeURIComponent(login)}`,
};

export const rootTypes: Resolvers = {
  Query,
  RateLimit: own<Record<string, unknown>>('cost', 'limit', 'nodeCount', 'remaining', 'resetAt', 'used'),
  User,
  Organization: User,
  // As an author, a bot's login has no `[bot]`. As the viewer, which is always a User, it does.
  Bot: { ...User, login: slugOf },
};
