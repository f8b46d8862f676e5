import { findEntry } from '../../git/trees.js';
import { demand, hasRole, roleIn } from '../../model/access.js';
import { scopeOf, type Item } from '../../model/issues.js';
import { findLabel } from '../../model/labels.js';
import { invalid, notFound, Refusal } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { connection, inOrder, type Order, type Paging } from '../connection.js';
import { needing, own, type Fields, type Resolvers } from '../resolver.js';
import { gitObject } from './git.js';
import { stateOf } from './issues.js';
import { refNamed } from './refs.js';

type Listing = Paging & { states?: string[]; labels?: string[]; orderBy?: Order };
type Numbered = { number: number };

/** Unlike in REST, any one of the labels will do. */
function list(items: Item[], args: Listing) {
  const { states, labels, orderBy } = args;
  const found = items.filter(
    (item) =>
      (!states || states.includes(stateOf(item))) && (!labels || labels.some((name) => findLabel(item.labels, name))),
  );
  return connection(inOrder(found, orderBy), args);
}

function numbered(repo: Repository, number: number, noun: string, kind?: Item['kind']): Item {
  const item = repo.items.get(number);
  return item && item.kind === (kind ?? item.kind)
    ? item
    : notFound(`Could not resolve to ${noun} with the number of ${number}.`);
}

function objectAt(repo: Repository, expression: string) {
  const [revision, ...path] = expression.split(':') as [string, ...string[]];
  if (/^refs\/(?!heads\/|tags\/)/.test(revision) && !repo.world.settings.graphqlResolvesAnyRef) return null;
  const sha = repo.resolve(revision);
  if (!sha || path.length === 0) return gitObject(repo, sha);
  const tree = repo.git.typeOf(sha) === 'tree' ? sha : repo.findCommit(sha)?.tree;
  return gitObject(repo, tree && findEntry(repo.git, tree, path.join(':'))?.sha, path.join(':'));
}

const itself = (repo: Repository) => repo;
const visibleDiscussions = (repo: Repository) => (repo.world.settings.discussions ? repo.discussions : []);
const visibleCategories = (repo: Repository) => (repo.world.settings.discussions ? repo.categories : []);

const fields: Fields<Repository> = {
  ...own<Repository>('name', 'owner', 'parent'),
  id: (repo) => repo.nodeId,
  nameWithOwner: (repo) => repo.fullName,
  url: (repo) => repo.htmlUrl,
  isFork: (repo) => repo.parent !== undefined,
  isArchived: () => false,
  isPrivate: ({ world }) => world.settings.private,
  hasIssuesEnabled: () => true,
  hasDiscussionsEnabled: ({ world }) => world.settings.discussions,
  mergeCommitAllowed: ({ world }) => world.settings.mergeMethods.includes('merge'),
  squashMergeAllowed: ({ world }) => world.settings.mergeMethods.includes('squash'),
  rebaseMergeAllowed: ({ world }) => world.settings.mergeMethods.includes('rebase'),
  autoMergeAllowed: () => false,
  deleteBranchOnMerge: ({ world }) => world.settings.deleteBranchOnMerge,
  viewerPermission: (repo, _, { by }) =>
    by.kind === 'user' ? (roleIn(repo, by.account) ?? 'read').toUpperCase() : null,
  issueTypes: ({ world }, args: Paging) => connection(world.settings.issueTypes, args),
  label: (repo, { name }: { name: string }) => findLabel(repo.labels, name),
  labels: (repo, args: Paging) => connection(repo.labels, args),

  collaborators(repo, args: Paging & { login?: string }, { world, by }) {
    if (by.kind === 'user' ? !hasRole(repo, by.account, 'write') : !world.settings.botsSeeCollaborators)
      throw new Refusal(403, 'You do not have permission to view repository collaborators.');
    const named = args.login?.toLowerCase();
    const found = world.accounts.all.filter(
      (account) => roleIn(repo, account) && (named === undefined || account.login.toLowerCase() === named),
    );
    const page = connection(found, args);
    return {
      ...page,
      edges: page.edges.map((edge) => ({ ...edge, permission: roleIn(repo, edge.node)!.toUpperCase() })),
    };
  },

  issueOrPullRequest(repo, { number }: Numbered, { by }) {
    const item = numbered(repo, number, 'an issue or pull request');
    demand(by, repo, scopeOf(item), 'read');
    return item;
  },

  ...needing('contents', itself, {
    defaultBranchRef: (repo) => refNamed(repo, 'HEAD'),
    ref: (repo, { qualifiedName }: { qualifiedName: string }) => refNamed(repo, qualifiedName),
    refs(repo, args: Paging & { refPrefix: string; query?: string }) {
      const { refPrefix: prefix, query } = args;
      if (!prefix.endsWith('/')) invalid('Ref', { message: 'refPrefix must end with a /' });
      const names = repo.refsUnder(prefix).filter(([name]) => name.toLowerCase().includes(query?.toLowerCase() ?? ''));
      return connection(
        names.map(([name]) => refNamed(repo, prefix + name, prefix)),
        args,
      );
    },
    object: (repo, { oid, expression }: { oid?: string; expression?: string }) =>
      expression ? objectAt(repo, expression) : gitObject(repo, oid),
  }),

  ...needing('issues', itself, {
    issue: (repo, { number }: Numbered) => numbered(repo, number, 'an Issue', 'Issue'),
    issues: (repo, args: Listing) =>
      list(
        [...repo.items.values()].filter((item) => item.kind === 'Issue'),
        args,
      ),
  }),

  ...needing('pull-requests', itself, {
    pullRequest: (repo, { number }: Numbered) => numbered(repo, number, 'a PullRequest', 'PullRequest'),
    pullRequests(repo, args: Listing & { headRefName?: string; baseRefName?: string }) {
      const { headRefName: head, baseRefName: base } = args;
      return list(
        repo.pulls().filter((pull) => (!head || pull.headRef === head) && (!base || pull.baseRef === base)),
        args,
      );
    },
  }),

  ...needing('discussions', itself, {
    discussion: (repo, { number }: Numbered) =>
      visibleDiscussions(repo).find((discussion) => discussion.number === number) ??
      notFound(`Could not resolve to a Discussion with the number of ${number}.`),
    discussions(repo, args: Paging & { categoryId?: string; states?: string[]; orderBy?: Order }) {
      const { categoryId, states, orderBy } = args;
      const found = visibleDiscussions(repo).filter(
        ({ category, closedAt }) =>
          (!categoryId || category.nodeId === categoryId) &&
          (!states?.length || states.includes(closedAt ? 'CLOSED' : 'OPEN')),
      );
      return connection(inOrder(found, orderBy), args);
    },
    discussionCategories: (repo, args: Paging) => connection(visibleCategories(repo), args),
    discussionCategory: (repo, { slug }: { slug: string }) =>
      visibleCategories(repo).find((category) => category.slug === slug),
  }),
};

export const repositoryTypes: Resolvers = {
  Repository: fields,
  RepositoryCollaboratorEdge: own<{ permission: string }>('permission'),
};
